# A project of its own, for an installed Etho. Run the game in this folder, where it finds hens.etho.
cmake_minimum_required(VERSION 3.16)
project(inspected LANGUAGES C)

find_package(etho REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE etho::inspector)

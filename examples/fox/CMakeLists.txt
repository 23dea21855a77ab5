# A project of its own, for an installed Etho. Run the game in this folder, where it finds rabbits.etho.
cmake_minimum_required(VERSION 3.16)
project(fox LANGUAGES C)

find_package(etho REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(fox fox.c)
target_link_libraries(fox PRIVATE etho::etho SDL2::SDL2)

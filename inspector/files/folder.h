/* Reading and replacing the files in one folder and below it, never through a symbolic link. */
#ifndef ETHO_INSPECTOR_FOLDER_H
#define ETHO_INSPECTOR_FOLDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct etho_folder {
    int descriptor;
    char *start; /* The working folder when it was opened, from which names lead. */
    char *path;  /* Absolute, and ends with a slash. */
} etho_folder;

/* Bytes from malloc, with a zero after them. NULL stands for no file. */
typedef struct etho_content {
    char *bytes;
    size_t size;
} etho_content;

/* All that return an int give 0 or an errno value. EXDEV: the file is outside. ELOOP: the way to it has a link. */

/* Close it whatever this returns. */
int etho_folder_open(etho_folder *folder, const char *path);
void etho_folder_close(etho_folder *folder);
/* Absolute, with no `.` or `..`, from malloc. */
char *etho_folder_resolve(const etho_folder *folder, const char *name);

int etho_folder_read(const etho_folder *folder, const char *name, etho_content *content);
/* All at once or not at all. ESTALE: the file's version is not `expected`. */
int etho_folder_write(const etho_folder *folder, const char *name, etho_content content, uint64_t expected);
const char *etho_folder_trouble(int error);

/* A hash of the bytes; 0 for no file. */
uint64_t etho_content_version(etho_content content);

#endif

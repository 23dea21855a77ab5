/* Reads the first frame. DGifSlurp would hold them all, with no limit. */
#include "common/containers.h"
#include "pictures/decoders.h"

#include <gif_lib.h>
#include <stdlib.h>

static int read_bytes(GifFileType *gif, GifByteType *bytes, int count) {
    return (int)fread(bytes, 1, (size_t)count, gif->UserData);
}

static bool find_frame(GifFileType *gif, GraphicsControlBlock *control) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &record) && record == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block;
        if (!DGifGetExtension(gif, &code, &block)) return false;
        if (block && code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, control);
        while (block)
            if (!DGifGetExtensionNext(gif, &block)) return false;
    }
    return record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
}

static bool read_line(GifFileType *gif, int transparent, GifPixelType *line, colour *to) {
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    if (!map || !DGifGetLine(gif, line, gif->Image.Width)) return false;
    for (int x = 0; x < gif->Image.Width; x++) {
        if (line[x] == transparent || line[x] >= map->ColorCount) continue;
        GifColorType found = map->Colors[line[x]];
        to[x] = (colour){found.Red, found.Green, found.Blue, UINT8_MAX};
    }
    return true;
}

static bool read_frame(GifFileType *gif, int transparent, image *read) {
    static const struct { int first, step; } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *at = &gif->Image;
    bool is_read = at->Width > 0 && at->Left + at->Width <= read->width && at->Top + at->Height <= read->height;
    GifPixelType *line = allocate_zeroed((size_t)read->width, sizeof *line);
    for (size_t pass = at->Interlace; pass < (at->Interlace ? COUNT_OF(passes) : 1); pass++) {
        for (int y = passes[pass].first; is_read && y < at->Height; y += passes[pass].step)
            is_read = read_line(gif, transparent, line, image_row(read, at->Top + y) + at->Left);
    }
    free(line);
    return is_read;
}

bool decode_gif(FILE *file, image *read) {
    GifFileType *gif = DGifOpen(file, read_bytes, NULL);
    if (!gif) return false;
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    bool is_read = image_reserve(read, gif->SWidth, gif->SHeight) && find_frame(gif, &control) &&
                   read_frame(gif, control.TransparentColor, read);
    DGifCloseFile(gif, NULL);
    return is_read;
}

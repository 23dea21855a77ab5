#include "window/speaker.h"

#include "common/assets.h"
#include "window/synthesis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.h>

enum { VOICES = 32, MOST_SOUNDS = 1024, BUFFER_SAMPLES = 512 };

typedef struct sound {
    const char *name;
    samples wave;
} sound;

/* What is left to play of a sound. */
typedef struct voice {
    const float *next;
    size_t left;
} voice;

struct speaker {
    console *io;
    const sdl_functions *sdl;
    const char *program_path;
    SDL_AudioDeviceID device;
    LIST(sound) sounds;
    voice voices[VOICES]; /* Shared with the device's thread. */
    pool memory;
};

static void mix(void *context, Uint8 *bytes, int byte_count) {
    speaker *out = context;
    for (size_t i = 0; i < (size_t)byte_count / sizeof(float); i++) {
        float sum = 0;
        for (voice *part = out->voices; part < out->voices + VOICES; part++) {
            if (part->left == 0) continue;
            sum += *part->next++;
            part->left--;
        }
        sum = fmaxf(-1, fminf(sum, 1));
        memcpy(bytes + i * sizeof sum, &sum, sizeof sum);
    }
}

speaker *speaker_open(console *io, const sdl_functions *sdl, const char *program_path) {
    speaker *out = allocate_zeroed(1, sizeof *out);
    *out = (speaker){.io = io, .sdl = sdl, .program_path = program_path};
    SDL_AudioSpec wanted = {.freq = SAMPLES_A_SECOND,
                            .format = AUDIO_F32SYS,
                            .channels = 1,
                            .samples = BUFFER_SAMPLES,
                            .callback = mix,
                            .userdata = out};
    if (sdl->InitSubSystem(SDL_INIT_AUDIO) == 0) out->device = sdl->OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (out->device)
        sdl->PauseAudioDevice(out->device, 0);
    else
        text_print(&io->err, "etho: note: playing without sound: %s\n", sdl->GetError());
    return out;
}

static bool convert(const sdl_functions *sdl, const SDL_AudioSpec *given, const void *bytes, size_t length,
                    samples *wave) {
    SDL_AudioCVT job;
    if (sdl->BuildAudioCVT(&job, given->format, given->channels, given->freq, AUDIO_F32SYS, 1, SAMPLES_A_SECOND) < 0 ||
        length > (size_t)(INT32_MAX / job.len_mult))
        return false;
    RESERVE(*wave, length * (size_t)job.len_mult / sizeof(float) + 1);
    job.buf = memcpy(wave->items, bytes, length);
    job.len = (int)length;
    if (sdl->ConvertAudio(&job) != 0) return false;
    wave->count = (size_t)job.len_cvt / sizeof(float);
    return true;
}

static bool read_wav(const sdl_functions *sdl, const char *path, samples *wave) {
    SDL_AudioSpec given;
    Uint8 *bytes;
    Uint32 length;
    if (!sdl->LoadWAV_RW(sdl->RWFromFile(path, "rb"), 1, &given, &bytes, &length)) return false;
    bool is_read = convert(sdl, &given, bytes, length, wave);
    sdl->FreeWAV(bytes);
    return is_read;
}

static bool read_ogg(const sdl_functions *sdl, const char *path, samples *wave) {
    int channels, rate;
    short *levels;
    int frames = stb_vorbis_decode_filename(path, &channels, &rate, &levels);
    if (frames < 0) return false;
    SDL_AudioSpec given = {.freq = rate, .format = AUDIO_S16SYS, .channels = (Uint8)channels};
    bool is_read = convert(sdl, &given, levels, (size_t)frames * (size_t)channels * sizeof *levels, wave);
    free(levels);
    return is_read;
}

static samples load(speaker *out, const char *name) {
    static const char *const endings[] = {"", ".wav", ".ogg", NULL};
    const char *path = find_asset(out->program_path, "sounds", name, endings, &out->memory);
    samples wave = {0};
    if (path && (read_wav(out->sdl, path, &wave) || read_ogg(out->sdl, path, &wave))) return wave;
    if (path) text_print(&out->io->err, "etho: warning: %s is not a WAV or Ogg Vorbis sound\n", path);
    free(wave.items);
    return synthesise(name);
}

static const samples *find_wave(speaker *out, const char *name) {
    for (size_t i = 0; i < out->sounds.count; i++)
        if (strcmp(out->sounds.items[i].name, name) == 0) return &out->sounds.items[i].wave;
    if (out->sounds.count == MOST_SOUNDS) return NULL;
    sound loaded = {pool_string(&out->memory, name), load(out, name)};
    pool_adopt(&out->memory, loaded.wave.items);
    PUSH(out->sounds, loaded);
    return &out->sounds.items[out->sounds.count - 1].wave;
}

/* The voice nearest to its end gives way. A sound that many agents ask for in one tick is played once. */
void speaker_play(speaker *out, const char *name) {
    const samples *wave = out->device ? find_wave(out, name) : NULL;
    if (!wave) return;
    out->sdl->LockAudioDevice(out->device);
    voice *taken = out->voices;
    for (voice *part = out->voices; part < out->voices + VOICES && taken->next != wave->items; part++)
        if (part->next == wave->items || part->left < taken->left) taken = part;
    *taken = (voice){wave->items, wave->count};
    out->sdl->UnlockAudioDevice(out->device);
}

void speaker_close(speaker *out) {
    if (out->device) out->sdl->CloseAudioDevice(out->device);
    free(out->sounds.items);
    pool_free(&out->memory);
    free(out);
}

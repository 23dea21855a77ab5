/* Catch the rabbits. The arrow keys run, and the space bar howls, which stuns those that are near.
 *
 * The game owns the entities, their movement, the drawing and the loop. Etho, in rabbits.etho, only decides where each
 * rabbit wants to go. With --demo the fox plays by itself, as fast as the machine allows. */
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <etho/etho.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 800, HEIGHT = 600, RABBITS = 12, FOX_SPEED = 170, REACH = 16, HOWL_SECONDS = 3, RINGS = 16 };

typedef struct rabbit {
    SDL_FPoint pos;
    etho_agent mind;
} rabbit;

typedef struct ring {
    SDL_FPoint pos;
    float life; /* Seconds. */
} ring;

typedef struct controls {
    SDL_FPoint direction;
    bool howl;
} controls;

typedef struct game {
    SDL_FPoint fox;
    float hoarse; /* Seconds until the fox can howl again. */
    rabbit rabbits[RABBITS];
    int rabbit_count;
    ring rings[RINGS];
    unsigned rings_made;

    etho_world *world;
    etho_kind rabbit_kind;
    etho_variable fox_pos, rabbit_pos, rabbit_wish;
    etho_event howl;
} game;

static void fail(const char *why) {
    fprintf(stderr, "fox: %s\n", why);
    exit(EXIT_FAILURE);
}

static void check(const game *g, etho_status status) {
    if (status != ETHO_OK) fail(g->world ? etho_world_error(g->world) : etho_status_text(status));
}

static float distance(SDL_FPoint a, SDL_FPoint b) { return hypotf(a.x - b.x, a.y - b.y); }

static void move(SDL_FPoint *pos, float x, float y) {
    pos->x = fminf(fmaxf(pos->x + x, REACH), WIDTH - REACH);
    pos->y = fminf(fmaxf(pos->y + y, REACH), HEIGHT - REACH);
}

/* Once: compile the program, make a world, and look up the names that each tick will use. */
static void load_minds(game *g) {
    etho_program *program;
    etho_diagnostics *found;
    etho_status status = etho_compile_file(NULL, "rabbits.etho", &program, &found);
    for (uint32_t i = 0; i < etho_diagnostics_count(found); i++) fputs(etho_diagnostics_at(found, i)->rendered, stderr);
    etho_diagnostics_free(found);
    check(g, status);
    check(g, etho_world_create(program, NULL, &g->world));
    etho_program_release(program);

    check(g, etho_find_kind(g->world, "Rabbit", &g->rabbit_kind));
    check(g, etho_find_variable(g->world, g->rabbit_kind, "pos", &g->rabbit_pos));
    check(g, etho_find_variable(g->world, g->rabbit_kind, "wish", &g->rabbit_wish));
    check(g, etho_find_variable(g->world, etho_world_kind(g->world), "fox", &g->fox_pos));
    check(g, etho_find_event(g->world, "Howl", &g->howl));
}

/* Each entity that needs a mind holds an agent. */
static void add_rabbits(game *g) {
    for (; g->rabbit_count < RABBITS; g->rabbit_count++) {
        rabbit *born = &g->rabbits[g->rabbit_count];
        float angle = 6.2832f * (float)g->rabbit_count / RABBITS;
        born->pos = (SDL_FPoint){g->fox.x + 300 * cosf(angle), g->fox.y + 220 * sinf(angle)};
        check(g, etho_spawn(g->world, g->rabbit_kind, 1, NULL, 0, &born->mind));
    }
}

static void move_fox(game *g, controls input, float dt) {
    float length = hypotf(input.direction.x, input.direction.y);
    float scale = length > 0 ? FOX_SPEED * dt / length : 0;
    move(&g->fox, input.direction.x * scale, input.direction.y * scale);
    g->hoarse -= dt;
    if (input.howl && g->hoarse <= 0) {
        g->hoarse = HOWL_SECONDS;
        check(g, etho_send_all(g->world, g->rabbit_kind, g->howl, NULL, 0));
    }
}

static void write_senses(game *g) {
    check(g, etho_set(g->world, etho_the_world(), g->fox_pos, etho_vec2(g->fox.x, g->fox.y)));
    for (const rabbit *each = g->rabbits; each < g->rabbits + g->rabbit_count; each++)
        check(g, etho_set(g->world, each->mind, g->rabbit_pos, etho_vec2(each->pos.x, each->pos.y)));
}

static void read_events(game *g) {
    const etho_output *lines;
    size_t count;
    check(g, etho_world_take_output(g->world, &lines, &count));
    for (size_t i = 0; i < count; i++) {
        if (!lines[i].event || strcmp(lines[i].event, "Thump") != 0) continue;
        const float *at = lines[i].fields[0].value.as.vector;
        g->rings[g->rings_made++ % RINGS] = (ring){{at[0], at[1]}, 0.4f};
    }
}

static void move_rabbits(game *g, float dt) {
    for (int i = g->rabbit_count - 1; i >= 0; i--) {
        rabbit *each = &g->rabbits[i];
        etho_value wish;
        check(g, etho_get(g->world, each->mind, g->rabbit_wish, &wish));
        move(&each->pos, wish.as.vector[0] * dt, wish.as.vector[1] * dt);
        if (distance(each->pos, g->fox) < REACH) {
            check(g, etho_destroy(g->world, each->mind));
            *each = g->rabbits[--g->rabbit_count];
        }
    }
}

static void tick(game *g, controls input, float dt) {
    move_fox(g, input, dt);
    write_senses(g);
    check(g, etho_world_step(g->world));
    read_events(g);
    move_rabbits(g, dt);
    for (int i = 0; i < RINGS; i++) g->rings[i].life -= dt;
}

static controls read_keyboard(void) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    int x = down[SDL_SCANCODE_RIGHT] - down[SDL_SCANCODE_LEFT], y = down[SDL_SCANCODE_DOWN] - down[SDL_SCANCODE_UP];
    return (controls){{(float)x, (float)y}, down[SDL_SCANCODE_SPACE] != 0};
}

static controls chase_nearest(const game *g) {
    SDL_FPoint prey = g->rabbits[0].pos;
    for (int i = 1; i < g->rabbit_count; i++)
        if (distance(g->rabbits[i].pos, g->fox) < distance(prey, g->fox)) prey = g->rabbits[i].pos;
    return (controls){{prey.x - g->fox.x, prey.y - g->fox.y}, distance(prey, g->fox) < 100};
}

static SDL_FRect *square(SDL_FRect *rect, SDL_FPoint centre, float side) {
    *rect = (SDL_FRect){centre.x - side / 2, centre.y - side / 2, side, side};
    return rect;
}

static void draw(const game *g, SDL_Renderer *screen) {
    SDL_FRect rect;
    SDL_SetRenderDrawColor(screen, 58, 104, 62, 255);
    SDL_RenderClear(screen);
    SDL_SetRenderDrawColor(screen, 240, 236, 224, 255);
    for (int i = 0; i < g->rabbit_count; i++) SDL_RenderFillRectF(screen, square(&rect, g->rabbits[i].pos, 12));
    for (const ring *each = g->rings; each < g->rings + RINGS; each++)
        if (each->life > 0) SDL_RenderDrawRectF(screen, square(&rect, each->pos, 60 - 120 * each->life));
    SDL_SetRenderDrawColor(screen, g->hoarse > 0 ? 170 : 240, 110, 30, 255);
    SDL_RenderFillRectF(screen, square(&rect, g->fox, 20));
    SDL_RenderPresent(screen);
}

static bool wants_to_quit(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return true;
    return false;
}

/* Frames take any time, and ticks a fixed one: each frame runs the ticks that have come due. */
static void play(game *g, SDL_Renderer *screen, bool is_demo) {
    const float dt = 1.0f / (float)etho_world_rate(g->world), longest_frame = 0.25f;
    float due = 0;
    for (Uint32 last = SDL_GetTicks(); g->rabbit_count > 0 && !wants_to_quit();) {
        Uint32 now = SDL_GetTicks();
        due += is_demo ? longest_frame : fminf((float)(now - last) / 1000, longest_frame);
        last = now;
        while (due >= dt && g->rabbit_count > 0) {
            tick(g, is_demo ? chase_nearest(g) : read_keyboard(), dt);
            due -= dt;
        }
        draw(g, screen);
        SDL_Delay(1); /* Not every display holds a frame back until it is shown. */
    }
}

int main(int argc, char **argv) {
    bool is_demo = argc == 2 && strcmp(argv[1], "--demo") == 0;
    if (argc > 1 && !is_demo) fail("the only option is --demo");
    game g = {.fox = {WIDTH / 2.0f, HEIGHT / 2.0f}};
    load_minds(&g);
    add_rabbits(&g);

    SDL_Window *window;
    SDL_Renderer *screen;
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, is_demo ? "0" : "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &screen) != 0)
        fail(SDL_GetError());
    SDL_SetWindowTitle(window, "Fox");
    play(&g, screen, is_demo);

    double seconds = (double)etho_world_tick(g.world) / etho_world_rate(g.world);
    printf("Caught %d of %d in %.1f s, after %u alarms.\n", RABBITS - g.rabbit_count, RABBITS, seconds, g.rings_made);
    SDL_DestroyRenderer(screen);
    SDL_DestroyWindow(window);
    SDL_Quit();
    etho_world_destroy(g.world);
}

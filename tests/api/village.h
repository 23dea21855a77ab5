// A program that uses much of the language at once: draws, text, lists, references, events, claims, births and deaths.
#pragma once

inline const char *const village = R"(
event Greet(words: text, gift: float)
event Report(total: float)
world {
    var seats = 50
    var gifts = 0.0
    on tick { send Report(gifts) to host }
}
behaviour Restless {
    var pos: vec2
    var smooth = 0.0
    on tick { pos += vec2(sin(random(0, 360)), random(-1, 1)) }
    circuit { smooth = smooth * 0.9 + length(pos) }
}
agent Villager {
    var friend: Villager
    var news = ""
    var gifts: list<float, 4>
    on spawn { if parent is Villager { friend = parent } else { friend = self } }
    on Greet(words, gift) {
        news = words
        if len(gifts) == 4 { remove(gifts, 0) }
        push(gifts, gift)
        world.gifts += gift
    }
    on tick { if id % 1000 == 0 { log "{news} {gifts} {10 // (tick % 3)}" } }
    machine {
        state Live {
            when done -> Live
            choose {
                { attach Restless; wait random_int(1, 3) ticks; detach Restless }
                claim world.seats { wait 2 ticks } else { wait 1 tick }
                { send Greet("from {id} at {tick}", random()) to friend; wait 1 tick }
                weight 0.2 { clone(news: "newborn") as friend }
                weight 0.2 { destroy }
            }
        }
    }
}
)";

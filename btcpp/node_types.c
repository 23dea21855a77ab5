/* What each type of node does, in the notation of templates.c. A tick leaves its status in `node_result`. */
#include "importer.h"

#define MANY UINT32_MAX

/* Flags: a, it yields after a fresh child; m, it keeps its place when it fails. */
static const char sequence[] = "?k if $n == IDLE { $.skips = 0 }\n"
                               "$n = RUNNING\n"
                               "$r = IDLE\n"
                               "$[\n"
                               "if $.at == $i and $r != RUNNING {\n"
                               "?a !z let _fresh = $c == IDLE\n"
                               "tick_$c()\n"
                               "?k if $r == SKIPPED { $.skips += 1; $.at += 1 }\n"
                               "if $r == $S { $.at += 1 }\n"
                               "?a !z if $r == $S and _fresh { $r = RUNNING; woken = true }\n"
                               "}\n"
                               "$]\n"
                               "if $r == $F or $.at == $# {\n"
                               "!m $*\n"
                               "?m $[\n"
                               "?m if $.at <= $i or $.at == $# { clear_$c() }\n"
                               "?m $]\n"
                               "?k if $.at == $# { $r = if $.skips == $# then SKIPPED else $S; $.skips = 0 }\n"
                               "!m $.at = 0\n"
                               "?m if $.at == $# { $.at = 0 }\n"
                               "}\n";

static const char halt_sequence[] = "$.at = 0\n$*\n";

static const char try_catch[] = "?k if $n == IDLE { $.skips = 0 }\n"
                                "$n = RUNNING\n"
                                "$[\n"
                                "!z if $.at == $i {\n"
                                "!z tick_$c()\n"
                                "!z ?k if $r == SKIPPED { $.skips += 1 }\n"
                                "!z if $r == FAILURE { $.at = -1 } else if $r != RUNNING { $.at += 1 }\n"
                                "!z }\n"
                                "$]\n"
                                "if $.at == -1 or $.at == $# - 1 {\n"
                                "$*\n"
                                "?k $r = if $.skips == $# - 1 then SKIPPED else SUCCESS\n"
                                "?k $.skips = 0\n"
                                "$.at = if $.at == -1 then $# else 0\n"
                                "}\n"
                                "if $.at == $# {\n"
                                "tick_$z()\n"
                                "if $r != RUNNING {\n"
                                "$*\n"
                                "$.at = 0\n"
                                "$r = FAILURE\n"
                                "}\n"
                                "}\n";

static const char halt_try_catch[] =
    "$[\n"
    "?z ?c if $b<catch_on_halt> and $.at != $# { let _kept = $r; tick_$c(); $r = _kept }\n"
    "clear_$c()\n"
    "$]\n"
    "$.at = 0\n";

static const char reactive[] = "$n = RUNNING\n"
                               "let _at = 0\n"
                               "?k let _skips = 0\n"
                               "$[\n"
                               "if _at == $i {\n"
                               "tick_$c()\n"
                               "?k if $r == SKIPPED { clear_$c(); _skips += 1; _at += 1 }\n"
                               "if $r == $S { _at += 1 }\n"
                               "}\n"
                               "$]\n"
                               "$[\n"
                               "if $r != RUNNING or _at != $i { clear_$c() }\n"
                               "$]\n"
                               "?k if _at == $# { $r = if _skips == $# then SKIPPED else $S }\n";

/* Flag o: version 3, which counts finished children anew on each tick. */
static const char parallel[] = "!o let _wanted = $i<success_count>\n"
                               "!o let _too_many = threshold($i<failure_count>, $#)\n"
                               "?o let _wanted = $i<success_threshold>\n"
                               "?o let _too_many = threshold($i<failure_threshold>, $#)\n"
                               "let _enough = threshold(_wanted, $#)\n"
                               "if max(_enough, _too_many) > $# { $x<a threshold is above the number of children> }\n"
                               "$n = RUNNING\n"
                               "?o $.successes = 0; $.failures = 0\n"
                               "let _skips = 0\n"
                               "let _verdict = RUNNING\n"
                               "$[\n"
                               "if _verdict == RUNNING {\n"
                               "!o $r = IDLE\n"
                               "?o $r = $c\n"
                               "if not ended($c) { tick_$c() }\n"
                               "if $r == SUCCESS { $.successes += 1 } else if $r == FAILURE { $.failures += 1 }\n"
                               "?k if $r == SKIPPED { _skips += 1 }\n"
                               "if $.successes >= _enough or (_wanted < 0 and $.successes + _skips >= _enough) {\n"
                               "_verdict = SUCCESS\n"
                               "} else if $.failures == _too_many or $# - $.failures < _enough {\n"
                               "_verdict = FAILURE\n"
                               "}\n"
                               "}\n"
                               "$]\n"
                               "if _verdict != RUNNING {\n"
                               "$.successes = 0; $.failures = 0\n"
                               "$*\n"
                               "}\n"
                               "$r = if _verdict == RUNNING and _skips == $# then SKIPPED else _verdict\n";

static const char halt_parallel[] = "$.successes = 0; $.failures = 0\n$*\n";

static const char parallel_all[] = "let _too_many = threshold($i<max_failures>, $#)\n"
                                   "if _too_many > $# { $x<'max_failures' is above the number of children> }\n"
                                   "$n = RUNNING\n"
                                   "let _skips = 0; let _running = 0; let _failures = 0\n"
                                   "$[\n"
                                   "$r = $c\n"
                                   "if not ended($c) { tick_$c() }\n"
                                   "if $r == FAILURE { _failures += 1 } else if $r == RUNNING { _running += 1 }\n"
                                   "?k if $r == SKIPPED { _skips += 1 }\n"
                                   "$]\n"
                                   "$r = if _skips == $# then SKIPPED else RUNNING\n"
                                   "if _skips < $# and _running == 0 {\n"
                                   "$*\n"
                                   "$r = if _failures >= _too_many then FAILURE else SUCCESS\n"
                                   "}\n";

static const char if_then_else[] = "$n = RUNNING\n"
                                   "if $.branch == 0 {\n"
                                   "tick_$0()\n"
                                   "?k if $r == SKIPPED { $x<the condition was skipped> }\n"
                                   "if $r == SUCCESS { $.branch = 1 }\n"
                                   "?3 if $r == FAILURE { $.branch = 2 }\n"
                                   "}\n"
                                   "if $.branch == 1 { tick_$1() }\n"
                                   "?3 if $.branch == 2 { tick_$2() }\n"
                                   "if $.branch != 0 and $r != RUNNING {\n"
                                   "$*\n"
                                   "$.branch = 0\n"
                                   "}\n";

static const char while_do_else[] = "$n = RUNNING\n"
                                    "tick_$0()\n"
                                    "?k if $r == SKIPPED { $x<the condition was skipped> }\n"
                                    "if $r == SUCCESS {\n"
                                    "?3 clear_$2()\n"
                                    "tick_$1()\n"
                                    "?3 } else if $r == FAILURE {\n"
                                    "?3 clear_$1()\n"
                                    "?3 tick_$2()\n"
                                    "}\n"
                                    "if $r != RUNNING { $* }\n";

static const char switch_cases[] = "let _case = $# - 1\n"
                                   "$!\n"
                                   "$[\n"
                                   "if $.running == $i + 1 and _case != $i { clear_$c() }\n"
                                   "$]\n"
                                   "$[\n"
                                   "if _case == $i { tick_$c() }\n"
                                   "$]\n"
                                   "$.running = if $r == RUNNING then _case + 1 else 0\n"
                                   "if ended($r) { $* }\n";

#define PASS_THROUGH "$n = RUNNING\ntick_$0()\n"

/* Flag o: version 3, which yields only where it would otherwise never return. */
static const char repeat[] = "!f let _limit = $i<num_cycles>\n"
                             "?f let _limit = $i<num_attempts>\n"
                             "$n = RUNNING\n"
                             "$r = $S\n"
                             "for _round in 0..ENDLESS {\n"
                             "if $.count >= _limit and _limit != -1 { break }\n"
                             "!o let _yields = $0 == IDLE\n"
                             "?o let _yields = $0 == IDLE and _limit == -1\n"
                             "tick_$0()\n"
                             "if $r != RUNNING { clear_$0() }\n"
                             "if $r != $S { break }\n"
                             "$.count += 1\n"
                             "?f _limit = $i<num_attempts>\n"
                             "if _yields and ($.count < _limit or _limit == -1) { $r = RUNNING; woken = true; break }\n"
                             "}\n"
                             "if ended($r) { $.count = 0 }\n";

static const char halt_repeat[] = "$.count = 0\n$*\n";

static const char run_once[] = "if $%first == IDLE {\n" PASS_THROUGH "if ended($r) { $%first = $r }\n"
                               "} else {\n"
                               "$r = if $b<then_skip> then SKIPPED else $%first\n"
                               "}\n";

static const char precondition[] = "if not $:latched {\n"
                                   "$:latched = $t<if>\n"
                                   "}\n"
                                   "if $:latched {\n"
                                   "tick_$0()\n"
                                   "if ended($r) { $:latched = false }\n"
                                   "} else {\n"
                                   "$r = $s<else>\n"
                                   "}\n";

/* Flag s: it skips, where the other waits. */
static const char when_updated[] = "if $:busy or ($w<entry> != 0 and $w<entry> != $.seen) {\n"
                                   "if not $:busy { $.seen = $w<entry> }\n"
                                   "tick_$0()\n"
                                   "$:busy = $r == RUNNING\n"
                                   "} else {\n"
                                   "?s $r = SKIPPED\n"
                                   "!s $r = RUNNING\n"
                                   "}\n";

static const char halt_when_updated[] = "$:busy = false\n$*\n";

static const char was_updated[] = "$r = if $w<entry> != 0 and $w<entry> != $.seen then SUCCESS else FAILURE\n"
                                  "if $r == SUCCESS { $.seen = $w<entry> }\n";

static const char timeout[] = "if $.due == 0 {\n"
                              "let _msec = $d<msec>\n"
                              "$.due = if _msec > 0 then due_after(tick, _msec) else ENDLESS\n"
                              "}\n"
                              "$n = RUNNING\n"
                              "if tick >= $.due and $0 == RUNNING { clear_$0(); $r = FAILURE } else { tick_$0() }\n"
                              "if ended($r) { $.due = 0 }\n";

static const char delay[] = "if $.due == 0 {\n"
                            "$.due = due_after(tick, $d<delay_msec>)\n"
                            "}\n"
                            "$n = RUNNING\n"
                            "if tick >= $.due { tick_$0() } else { $r = RUNNING }\n"
                            "if ended($r) { $.due = 0 }\n";

static const char halt_timer[] = "$.due = 0\n$*\n";

static const char sleeping[] = "if $n == IDLE {\n"
                               "let _msec = $d<msec>\n"
                               "$.due = if _msec > 0 then due_after(tick, _msec) else tick\n"
                               "}\n"
                               "$r = if tick >= $.due then SUCCESS else RUNNING\n";

/* Flag t: its items are texts. */
static const char loop[] = "if $n == IDLE { $.next = 0; $:busy = false }\n"
                           "if not $:busy {\n"
                           "let _item = $.next\n"
                           "let _found = false\n"
                           "$!\n"
                           "if _found { $.next += 1; $:busy = true }\n"
                           "}\n"
                           "if $:busy {\n" PASS_THROUGH "$:busy = $r == RUNNING\n"
                           "if $r != FAILURE { $r = RUNNING }\n"
                           "} else {\n"
                           "$r = $s<if_empty>\n"
                           "}\n";

static const char blackboard_check[] = "$n = RUNNING\n"
                                       "$!\n"
                                       "if _matches {\n"
                                       "tick_$0()\n"
                                       "} else {\n"
                                       "clear_$0()\n"
                                       "$r = $s<return_on_mismatch>\n"
                                       "}\n";

static const char pipeline[] = "$n = RUNNING\n"
                               "let _at = 0; let _skips = 0\n"
                               "$[\n"
                               "if _at == $i {\n"
                               "tick_$c()\n"
                               "?k if $r == SKIPPED { _skips += 1 }\n"
                               "if $r == RUNNING and $.at <= $i { $.at = $i } else if $r != FAILURE { _at += 1 }\n"
                               "}\n"
                               "$]\n"
                               "if $r == FAILURE or _at == $# {\n"
                               "$*\n"
                               "$.at = 0\n"
                               "if _at == $# { $r = if _skips == $# then SKIPPED else SUCCESS }\n"
                               "}\n";

static const char recovery[] = "let _limit = $i<number_of_retries>\n"
                               "$n = RUNNING\n"
                               "for _round in 0..ENDLESS {\n"
                               "if not $:recovering {\n"
                               "tick_$0()\n"
                               "if $r != FAILURE or $.count >= _limit { break }\n"
                               "clear_$0()\n"
                               "$:recovering = true\n"
                               "}\n"
                               "tick_$1()\n"
                               "if $r != SUCCESS { break }\n"
                               "clear_$1()\n"
                               "$.count += 1\n"
                               "$:recovering = false\n"
                               "}\n"
                               "if $r != RUNNING {\n"
                               "$*\n"
                               "if $r == SKIPPED and $:recovering { $r = FAILURE } else { $.count = 0 }\n"
                               "$:recovering = false\n"
                               "}\n";

static const char round_robin[] = "let _wraps = $b<wrap_around>\n"
                                  "$n = RUNNING\n"
                                  "let _skips = 0\n"
                                  "for _round in 0..$# {\n"
                                  "$[\n"
                                  "if $.at == $i { tick_$c() }\n"
                                  "$]\n"
                                  "if $r == RUNNING { break }\n"
                                  "$.at = if $.at == $# - 1 then 0 else $.at + 1\n"
                                  "if $.at == 0 and not _wraps { $r = FAILURE; break }\n"
                                  "if $r == SUCCESS { break }\n"
                                  "if $r == SKIPPED { _skips += 1 }\n"
                                  "$.failures += 1\n"
                                  "$r = if _skips == $# then SKIPPED else FAILURE\n"
                                  "if $.failures == $# { break }\n"
                                  "}\n"
                                  "if $r != RUNNING {\n"
                                  "$*\n"
                                  "$.failures = 0\n"
                                  "if $r != SUCCESS { $.at = 0 }\n"
                                  "}\n";

static const char rate_controller[] = "let _period = 1000 / $d<hz>\n"
                                      "let _entered = $n == IDLE\n"
                                      "$n = RUNNING\n"
                                      "$r = RUNNING\n"
                                      "if _entered or $0 == RUNNING or tick >= $.due { tick_$0() }\n"
                                      "if _entered or $r == SUCCESS { $.due = due_after(tick, _period) }\n";

#define SWITCH(cases, ports)                                                                                   \
    {                                                                                                          \
        "Switch" #cases, (cases) + 1, (cases) + 1, "variable " ports, "", switch_cases, "$.running = 0\n$*\n", \
            etho_bt_write_cases                                                                                \
    }
#define LOOP(id, flags) \
    { id, 1, 1, "queue value= if_empty=SUCCESS ", "d" flags, loop, "$*\n", etho_bt_write_pop }
#define CHECK(id) \
    { id, 1, 1, "value_A value_B return_on_mismatch=FAILURE ", "d", blackboard_check, "$*\n", etho_bt_write_match }

/* More flags: d, a decorator; f, success and failure change places; K, it may skip even if no child does. A type with
 * the flag o stands in for the next one of that name in files of version 3. */
static const node_type types[] = {
    {"Sequence", 1, MANY, "", "", sequence, halt_sequence, NULL},
    {"AsyncSequence", 1, MANY, "", "a", sequence, halt_sequence, NULL},
    {"SequenceWithMemory", 1, MANY, "", "am", sequence, "$*\n", NULL},
    {"SequenceStar", 1, MANY, "", "m", sequence, halt_sequence, NULL},
    {"Fallback", 1, MANY, "", "f", sequence, halt_sequence, NULL},
    {"AsyncFallback", 1, MANY, "", "fa", sequence, halt_sequence, NULL},
    {"ReactiveSequence", 1, MANY, "", "", reactive, "$*\n", NULL},
    {"ReactiveFallback", 1, MANY, "", "f", reactive, "$*\n", NULL},
    {"Parallel", 1, MANY, "success_threshold failure_threshold=1 ", "o", parallel, halt_parallel, NULL},
    {"Parallel", 1, MANY, "success_count=-1 failure_count=1 ", "", parallel, halt_parallel, NULL},
    {"ParallelAll", 1, MANY, "max_failures=1 ", "", parallel_all, "$*\n", NULL},
    {"IfThenElse", 2, 3, "", "", if_then_else, "$.branch = 0\n$*\n", NULL},
    {"WhileDoElse", 2, 3, "", "", while_do_else, "$*\n", NULL},
    {"TryCatch", 2, MANY, "catch_on_halt=false ", "", try_catch, halt_try_catch, NULL},
    SWITCH(2, "case_1= case_2= "),
    SWITCH(3, "case_1= case_2= case_3= "),
    SWITCH(4, "case_1= case_2= case_3= case_4= "),
    SWITCH(5, "case_1= case_2= case_3= case_4= case_5= "),
    SWITCH(6, "case_1= case_2= case_3= case_4= case_5= case_6= "),

    {"Inverter", 1, 1, "", "d", PASS_THROUGH "if ended($r) { $r = if $r == SUCCESS then FAILURE else SUCCESS }\n",
     "$*\n", NULL},
    {"ForceSuccess", 1, 1, "", "d", PASS_THROUGH "if $r == FAILURE { $r = SUCCESS }\n", "$*\n", NULL},
    {"ForceFailure", 1, 1, "", "d", PASS_THROUGH "if $r == SUCCESS { $r = FAILURE }\n", "$*\n", NULL},
    {"KeepRunningUntilFailure", 1, 1, "", "d", PASS_THROUGH "if $r != FAILURE { $r = RUNNING }\n", "$*\n", NULL},
    {"Repeat", 1, 1, "num_cycles ", "do", repeat, halt_repeat, NULL},
    {"Repeat", 1, 1, "num_cycles ", "d", repeat, halt_repeat, NULL},
    {"RetryUntilSuccessful", 1, 1, "num_attempts ", "dfo", repeat, halt_repeat, NULL},
    {"RetryUntilSuccessful", 1, 1, "num_attempts ", "df", repeat, halt_repeat, NULL},
    {"RunOnce", 1, 1, "then_skip=true ", "dK", run_once, "$*\n", NULL},
    {"Precondition", 1, 1, "if else=FAILURE ", "dK", precondition, "$*\n", NULL},
    {"SkipUnlessUpdated", 1, 1, "entry ", "dsK", when_updated, halt_when_updated, NULL},
    {"WaitValueUpdate", 1, 1, "entry ", "d", when_updated, halt_when_updated, NULL},
    {"Timeout", 1, 1, "msec ", "d", timeout, halt_timer, NULL},
    {"Delay", 1, 1, "delay_msec ", "d", delay, halt_timer, NULL},
    LOOP("LoopInt", "K"),
    LOOP("LoopDouble", "K"),
    LOOP("LoopBool", "K"),
    LOOP("LoopString", "Kt"),
    CHECK("BlackboardCheckInt"),
    CHECK("BlackboardCheckDouble"),
    CHECK("BlackboardCheckString"),
    CHECK("BlackboardCheckBool"),

    {"AlwaysSuccess", 0, 0, "", "", "$r = SUCCESS\n", NULL, NULL},
    {"AlwaysFailure", 0, 0, "", "", "$r = FAILURE\n", NULL, NULL},
    {"Script", 0, 0, "code ", "", "$e<code>$r = SUCCESS\n", NULL, NULL},
    {"ScriptCondition", 0, 0, "code ", "", "$r = if $t<code> then SUCCESS else FAILURE\n", NULL, NULL},
    {"SetBlackboard", 0, 0, "value output_key ", "", "$r = SUCCESS\n$!\n", NULL, etho_bt_write_set},
    {"UnsetBlackboard", 0, 0, "key ", "", "$!\n$r = SUCCESS\n", NULL, etho_bt_write_unset},
    {"WasEntryUpdated", 0, 0, "entry ", "", was_updated, NULL, NULL},
    {"Sleep", 0, 0, "msec ", "", sleeping, NULL, NULL},

    {"PipelineSequence", 1, MANY, "", "", pipeline, halt_sequence, NULL},
    {"RecoveryNode", 2, 2, "number_of_retries=1 ", "", recovery, "$.count = 0; $:recovering = false\n$*\n", NULL},
    {"RoundRobin", 1, MANY, "wrap_around=true ", "", round_robin, "$.at = 0; $.failures = 0\n$*\n", NULL},
    {"RateController", 1, 1, "hz=10 ", "d", rate_controller, "$*\n", NULL},
};

const node_type etho_bt_leaf_type = {"", 0, 0, NULL, "", "$!\n$r = $n\n", "$n = HALTED\n$!\n", etho_bt_write_call};
const node_type etho_bt_instant_leaf_type = {"", 0, 0, NULL, "", "$r = FAILURE\n$!\n", NULL, etho_bt_write_call};
const node_type etho_bt_subtree_type = {"", 0, 0, NULL, "d", PASS_THROUGH, "$*\n", NULL};
const node_type etho_bt_unknown_type = {"", 0, MANY, NULL, "", sequence, halt_sequence, NULL};

const node_type *etho_bt_find_type(const char *id, bool is_old) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (same_text(types[i].id, id) && (is_old || !strchr(types[i].flags, 'o'))) return &types[i];
    }
    return NULL;
}

void etho_bt_offer_types(nearest *search) {
    for (size_t i = 0; i < COUNT_OF(types); i++) etho_nearest_offer(search, types[i].id);
    etho_nearest_offer(search, "SubTree");
}

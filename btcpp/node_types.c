/* The types of node, and the statements that stand for each, in the notation of templates.c.
 *
 * Flags for traits.c. The node:
 *   R  can keep running by itself        y  yields                     S  fails only if a child does
 *   A  skips if all children do          N  never skips                K  skips by itself
 *   H  may halt a child                  c  clears a skipped child before it ticks it again
 *   g  keeps something after a skip      m  repeats its result until it is cleared
 *   M  goes on from where it was until it is cleared
 *   V  is one of Nav2's                  o  stands in for the next type of that name in files of version 3
 *   f  swaps success and failure         t  holds texts                D  may tick a child that it has not cleared
 *   I, W, T, L   is an IfThenElse, a WhileDoElse, a RateController, or a loop with a limit */
#include "importer.h"

#define MANY UINT32_MAX

#define CALL(name, arguments) "BT_" name "($n" arguments ") {\n$*\n}\n"
#define PLAIN_CALL "BT_$T($n) {\n$*\n}\n"

static const char async_sequence[] = "let $_began = tick\n"
                                     "$[\n"
                                     "$c\n"
                                     "!z yield_if_fresh($_began)\n"
                                     "$]\n";

static const char sequence_with_memory[] = "?y let $_began = tick\n"
                                           "$[\n"
                                           "if $.place == $i {\n"
                                           "$c\n"
                                           "!z $.place += 1\n"
                                           "?z $.place = 0\n"
                                           "?y !z yield_if_fresh($_began)\n"
                                           "}\n"
                                           "$]\n";

static const char if_then_else[] = "!3 $0\n"
                                   "!3 $1\n"
                                   "?3 !q let $_holds = false\n"
                                   "?3 !q try {\n"
                                   "?3 !q $0\n"
                                   "?3 !q $_holds = true\n"
                                   "?3 !q }\n"
                                   "?3 !q if $_holds {\n"
                                   "?3 ?q if $q {\n"
                                   "?3 $1\n"
                                   "?3 } else {\n"
                                   "?3 $2\n"
                                   "?3 }\n";

static const char while_do_else[] = "!q reactive sequence {\n"
                                    "!q $*\n"
                                    "?q !3 guard $q {\n"
                                    "?q !3 $1\n"
                                    "?3 select {\n"
                                    "?3 when $q {\n"
                                    "?3 $1\n"
                                    "?3 }\n"
                                    "?3 else {\n"
                                    "?3 $2\n"
                                    "?3 }\n"
                                    "}\n";

static const char try_catch[] = "fallback {\n{\n"
                                "$[\n"
                                "!z $c\n"
                                "$]\n"
                                "}\n{\n$z\nfail\n}\n}\n";

static const char switch_cases[] = "select {\n"
                                   "$[\n"
                                   "!z when $C {\n"
                                   "?z else {\n"
                                   "$+\n"
                                   "}\n"
                                   "$]\n"
                                   "}\n";

static const char blackboard_check[] = "select {\nwhen $C {\n$0\n}\nelse {\n$r<return_on_mismatch>\n}\n}\n";

static const char call_blackboard_check[] = "BT_Switch($n, child: if $C then 0 else 1) {\n"
                                            "$*\n"
                                            "{\n"
                                            "wait until $s<return_on_mismatch> != RUNNING\n"
                                            "if $s<return_on_mismatch> == SKIPPED { $n = SKIPPED }\n"
                                            "check $s<return_on_mismatch> == SUCCESS\n"
                                            "}\n"
                                            "}\n";

static const char precondition[] = "if $t<if> {\n$0\n} else {\n$r<else>\n}\n";

static const char call_precondition[] = "BT_Precondition($n, otherwise: $s<else>, latched: $:latched) {\n"
                                        "$(\n"
                                        "check $t<if>\n"
                                        "$)\n"
                                        "$*\n"
                                        "}\n";

static const char when_updated[] = "?K if $u {\n"
                                   "!K wait until $u\n"
                                   "$!\n"
                                   "$0\n"
                                   "?K } else {\n"
                                   "?K $K\n"
                                   "?K }\n";

static const char call_when_updated[] = "?K BT_WhenUpdated($n, otherwise: SKIPPED) {\n"
                                        "!K BT_WhenUpdated($n, otherwise: RUNNING) {\n"
                                        "{\ncheck $u\n$!\n}\n"
                                        "$*\n"
                                        "}\n";

static const char call_loop[] = "BT_Loop($n, if_empty: $s<if_empty>, next: $.next) {\n$(\n$!\n$)\n$*\n}\n";

/* A control of the host's knows nothing of skipping, so where that must be told apart its children are watched. */
static const char host_control[] = "?x let $_ran = false\n"
                                   "?x let $_skipped = false\n"
                                   "$!\n"
                                   "!x $*\n"
                                   "?x $[\n"
                                   "?x fallback {\n"
                                   "?x {\n"
                                   "?x $+\n"
                                   "?x $_ran = true\n"
                                   "?x }\n"
                                   "?x { check $n == SKIPPED; $n = IDLE; $_skipped = true }\n"
                                   "?x }\n"
                                   "?x $]\n"
                                   "}\n"
                                   "?x if $_skipped and not $_ran {\n"
                                   "?x $K\n"
                                   "?x }\n";

static const char recovery[] = "let $_succeeded = false\n"
                               "let $_recoveries = 0\n"
                               "try {\n"
                               "repeat ENDLESS {\n"
                               "invert {\n$0\n$_succeeded = true\n}\n"
                               "check $_recoveries < $i<number_of_retries>\n"
                               "$1\n"
                               "$_recoveries += 1\n"
                               "}\n"
                               "}\n"
                               "check $_succeeded\n";

/* The place is cleared while it runs, so that a failure or a halt leaves it at the first child. */
static const char round_robin[] = "let $_turn = $.place - 1\n"
                                  "$.place = 0\n"
                                  "retry $# {\n"
                                  "$_turn = ($_turn + 1) % $#\n"
                                  "$[\n"
                                  "if $_turn == $i {\n$+\n}\n"
                                  "$]\n"
                                  "}\n"
                                  "$.place = $_turn + 1\n";

/* Any parent but a PipelineSequence clears it when it ends, and it then has nothing to wait for. */
static const char rate_controller[] = "?p wait until tick - $.due >= 0\n"
                                      "$0\n"
                                      "?p $.due = tick + period_at(hz: $d<hz>)\n";

#define SWITCH(cases, ports)                                                                                 \
    {                                                                                                        \
        "Switch" #cases, (cases) + 1, (cases) + 1, "variable " ports, "H", SKIP_AS_PARENT, switch_cases, "", \
            "$!\n$*\n}\n", etho_bt_write_cases                                                               \
    }
#define LOOP(id, flags) \
    { id, 1, 1, "queue value= if_empty=SUCCESS ", "RNgM" flags, SKIP_REPORTS, NULL, "", call_loop, etho_bt_write_pop }
#define CHECK(id)                                                                                            \
    {                                                                                                        \
        id, 1, 1, "value_A value_B return_on_mismatch=FAILURE ", "H", SKIP_AS_PARENT, blackboard_check, "e", \
            call_blackboard_check, NULL                                                                      \
    }
#define REPEAT(id, port, flags, name)                                                                                \
    {                                                                                                                \
        id, 1, 1, port " ", "Lgyc" flags, SKIP_AS_PARENT, "$!\n", "kvw", CALL(name, ", $W, " port ": $d<" port ">"), \
            etho_bt_write_rounds                                                                                     \
    }
#define PARALLEL(ports, flags, name, successes, failures)                                                             \
    {                                                                                                                 \
        "Parallel", 1, MANY, ports, "AHR" flags, SKIP_AS_PARENT, "$!\n$*\n}\n", "ku",                                 \
            CALL(name, ", success_count: $d<" successes ">, failure_count: $d<" failures ">"), etho_bt_write_parallel \
    }
#define LEAF(id, ports, flags, statements, special) \
    { id, 0, 0, ports, flags, SKIP_AS_PARENT, statements, "", NULL, special }

static const node_type types[] = {
    {"Sequence", 1, MANY, "", "ASc", SKIP_SUCCEEDS, "$*\n", "x", PLAIN_CALL, NULL},
    {"AsyncSequence", 1, MANY, "", "ASyc", SKIP_SUCCEEDS, async_sequence, "kw", CALL("$T", ", $W"), NULL},
    {"SequenceWithMemory", 1, MANY, "", "Ayc", SKIP_SUCCEEDS, sequence_with_memory, "kw", CALL("$T", ", $W, $.place"),
     NULL},
    {"SequenceStar", 1, MANY, "", "Ac", SKIP_SUCCEEDS, sequence_with_memory, "kb", CALL("$T", ", $W, $.place"), NULL},
    {"Fallback", 1, MANY, "", "Ac", SKIP_FAILS, "fallback {\n$*\n}\n", "x", PLAIN_CALL, NULL},
    {"AsyncFallback", 1, MANY, "", "Ayc", SKIP_FAILS, NULL, "", CALL("$T", ", $W"), NULL},
    {"ReactiveSequence", 1, MANY, "", "AHc", SKIP_SUCCEEDS, "reactive sequence {\n$*\n}\n", "x", PLAIN_CALL, NULL},
    {"ReactiveFallback", 1, MANY, "", "AHc", SKIP_FAILS, "reactive fallback {\n$*\n}\n", "x", PLAIN_CALL, NULL},
    PARALLEL("success_threshold failure_threshold=1 ", "o", "Parallel3", "success_threshold", "failure_threshold"),
    PARALLEL("success_count=-1 failure_count=1 ", "", "Parallel", "success_count", "failure_count"),
    {"ParallelAll", 1, MANY, "max_failures=1 ", "A", SKIP_REPORTS, NULL, "",
     CALL("$T", ", max_failures: $d<max_failures>"), NULL},
    {"IfThenElse", 2, 3, "", "I", SKIP_AS_PARENT, if_then_else, "0", PLAIN_CALL, NULL},
    {"WhileDoElse", 2, 3, "", "WH", SKIP_AS_PARENT, while_do_else, "0j", PLAIN_CALL, NULL},
    {"TryCatch", 2, MANY, "catch_on_halt=false ", "c", SKIP_SUCCEEDS, try_catch, "k",
     CALL("$T", ", catch_on_halt: $b<catch_on_halt>"), NULL},
    SWITCH(2, "case_1= case_2= "),
    SWITCH(3, "case_1= case_2= case_3= "),
    SWITCH(4, "case_1= case_2= case_3= case_4= "),
    SWITCH(5, "case_1= case_2= case_3= case_4= case_5= "),
    SWITCH(6, "case_1= case_2= case_3= case_4= case_5= case_6= "),

    {"Inverter", 1, 1, "", "", SKIP_INVERTED, "invert {\n$0\n}\n", "x", PLAIN_CALL, NULL},
    {"ForceSuccess", 1, 1, "", "", SKIP_SUCCEEDS, "try {\n$0\n}\n", "x", PLAIN_CALL, NULL},
    {"ForceFailure", 1, 1, "", "", SKIP_FAILS, "$0\nfail\n", "x", PLAIN_CALL, NULL},
    {"KeepRunningUntilFailure", 1, 1, "", "RN", SKIP_SUCCEEDS, "loop {\n$0\nwait 1 tick\n}\n", "w", PLAIN_CALL, NULL},
    REPEAT("Repeat", "num_cycles", "o", "Repeat3"),
    REPEAT("Repeat", "num_cycles", "", "Repeat"),
    REPEAT("RetryUntilSuccessful", "num_attempts", "fo", "RetryUntilSuccessful3"),
    REPEAT("RetryUntilSuccessful", "num_attempts", "f", "RetryUntilSuccessful"),
    {"RunOnce", 1, 1, "then_skip=true ", "", SKIP_SUCCEEDS, "once {\n$0\n}\n", "kn",
     CALL("$T", ", $%first, then_skip: $b<then_skip>"), NULL},
    {"Precondition", 1, 1, "if else=FAILURE ", "", SKIP_AS_PARENT, precondition, "kbe", call_precondition, NULL},
    {"SkipUnlessUpdated", 1, 1, "entry ", "K", SKIP_AS_PARENT, when_updated, "", call_when_updated, etho_bt_write_seen},
    {"WaitValueUpdate", 1, 1, "entry ", "R", SKIP_AS_PARENT, when_updated, "", call_when_updated, etho_bt_write_seen},
    {"Timeout", 1, 1, "msec ", "Hg", SKIP_AS_PARENT, "timeout $l<msec> {\n$0\n}\n", "",
     CALL("$T", ", time_limit($d<msec>)"), NULL},
    {"Delay", 1, 1, "delay_msec ", "Rg", SKIP_AS_PARENT, "wait $m<delay_msec>\n$0\n", "",
     CALL("$T", ", ticks_in($d<delay_msec>)"), NULL},
    LOOP("LoopInt", ""),
    LOOP("LoopDouble", ""),
    LOOP("LoopBool", ""),
    LOOP("LoopString", "t"),
    CHECK("BlackboardCheckInt"),
    CHECK("BlackboardCheckDouble"),
    CHECK("BlackboardCheckString"),
    CHECK("BlackboardCheckBool"),

    LEAF("AlwaysSuccess", "", "S", "succeed\n", NULL),
    LEAF("AlwaysFailure", "", "", "fail\n", NULL),
    LEAF("Script", "code ", "S", "$e<code>\n", NULL),
    LEAF("ScriptCondition", "code ", "", "check $t<code>\n", NULL),
    LEAF("SetBlackboard", "value output_key ", "", "$!\n", etho_bt_write_set),
    LEAF("UnsetBlackboard", "key ", "S", "$!\n", etho_bt_write_unset),
    LEAF("WasEntryUpdated", "entry ", "", "check $u\n$!\n", etho_bt_write_seen),
    LEAF("Sleep", "msec ", "RSm", "wait $p<msec>\n", NULL),

    {"PipelineSequence", 1, MANY, "", "AHVD", SKIP_SUCCEEDS, "$!\n", "xswd", PLAIN_CALL, etho_bt_write_pipeline},
    {"RecoveryNode", 2, 2, "number_of_retries=1 ", "Vgc", SKIP_FAILS, recovery, "kd",
     CALL("$T", ", number_of_retries: $i<number_of_retries>"), NULL},
    {"RoundRobin", 1, MANY, "wrap_around=true ", "AVD", SKIP_FAILS, round_robin, "kad",
     CALL("$T", ", $.place, wrap_around: $b<wrap_around>"), NULL},
    {"RateController", 1, 1, "hz=10 ", "RVTgM", SKIP_AS_PARENT, rate_controller, "kr",
     CALL("$T", ", period: period_at(hz: $d<hz>)"), NULL},
};

const node_type etho_bt_host_leaf = LEAF("", NULL, "", "$!\n", etho_bt_write_call);
const node_type etho_bt_host_control = {
    "", 0, MANY, NULL, "AHR", SKIP_SUCCEEDS, host_control, "", NULL, etho_bt_write_call};
const node_type etho_bt_subtree_type = {"SubTree", 0, 0, NULL, "S", SKIP_AS_PARENT, "$0\n", "", PLAIN_CALL, NULL};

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

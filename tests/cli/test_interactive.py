import signal

SHOP = """
event Ask
event Coins(n: int)
event Pick(n: int)
agent Hero {
    tree {
        log "What now?"
        send Ask to host
        wait for Pick(n)
        if n == 0 { log "Bye"; destroy; idle }
        send Coins(n) to host
        wait 3 ticks
    }
}
"""
PLAY = ["--spawn", "Hero=1", "--prompt", "Ask", "--interactive", "Pick({}) to Hero#0"]


def test_answers_fill_the_template(etho):
    assert etho.lines(SHOP, *PLAY, typed="5\r\n0") == ["What now?", "-> Coins(5)", "What now?", "Bye"]


def test_without_a_template_a_line_is_a_whole_message(etho):
    lines = etho.lines(SHOP, "--interactive", "--spawn", "Hero=1", typed="Pick(0) to all Hero\n")
    assert lines == ["What now?", "-> Ask", "Bye"]


def test_a_bad_answer_is_asked_for_again(etho):
    result = etho.run(SHOP, *PLAY, typed="\n1 2\ntrue\n0\n")
    assert (result.returncode, result.stdout) == (0, "What now?\nBye\n")
    assert result.stderr.count("error: ") == 2


def test_typed_text_needs_no_escapes(etho):
    source = """
        event Ask
        event Say(words: text)
        world {
            on start { send Ask to host }
            on Say(words) { log "{words}" }
        }
    """
    options = ["--prompt", "Ask", "--interactive", 'Say("{}") to world']
    assert etho.lines(source, *options, typed='a "b" \\c\n') == ['a "b" \\c']


def test_the_end_of_input_ends_the_run(etho):
    assert etho.lines(SHOP, *PLAY, "--dump", "Hero") == ["What now?", "id", "0"]


def test_ctrl_c_ends_a_run_that_waits_for_an_answer(etho):
    process = etho.start(SHOP, *PLAY, "--dump", "Hero")
    assert process.stdout.readline() == "What now?\n"
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 0
    assert process.stdout.read() == "id\n0\n"


def test_a_word_where_a_number_is_wanted(etho):
    result = etho.run(SHOP, *PLAY, typed="sword\n0\n")
    assert result.stderr == "etho: error: the answer 'sword' does not fit: 'n' needs an int\n"

/* examples/Server answers its clients, whom bash plays, and ends when one tells it to. */
#include "script.h"

/* The commands may connect to $server, or `ask` it one thing. Then it is asked to quit. */
#define WITH_SERVER(commands)                                                                  \
    "ask() { { printf \"$@\" >&0; cat; } <>\"$server\"; };"                                    \
    "\"$1\" -n 3 \"$2\" | { read -r banner; server=/dev/tcp/127.0.0.1/${banner##* };" commands \
    "; ask 'quit\\n'; cat; }"

LOOP_TEST(a_line_comes_back_in_capitals, DEVICE_COUNT)
{
    assert_prints(_i, WITH_SERVER("ask 'hello\\n'; ask 'two words\\r\\n'; ask '\\n'"),
                  "HELLO\nTWO WORDS\n\nQUIT\n");
}

LOOP_TEST(each_of_many_clients_gets_its_own_answer, DEVICE_COUNT)
{
    assert_prints(_i,
                  WITH_SERVER("for word in a b c d e f g; do exec {fd}<>\"$server\"; fds+=($fd);"
                              "echo $word >&$fd; done; for fd in ${fds[@]}; do cat <&$fd; done"),
                  "A\nB\nC\nD\nE\nF\nG\nQUIT\n");
}

LOOP_TEST(a_slow_client_holds_nobody_up, DEVICE_COUNT)
{
    assert_prints(_i,
                  WITH_SERVER("exec 3<>\"$server\"; printf sl >&3; ask 'quick\\n'; echo ow >&3;"
                              "cat <&3"),
                  "QUICK\nSLOW\nQUIT\n");
}

LOOP_TEST(clients_that_leave_or_say_too_much_do_no_harm, DEVICE_COUNT)
{
    assert_prints(_i, WITH_SERVER(": <>\"$server\"; echo bye >\"$server\"; ask %1024s"),
                  "the line is too long\nQUIT\n");
}

TEST(one_rank_alone_is_told_how_to_start)
{
    assert_prints(0, "\"$2\"",
                  "Server needs two ranks or more. Start it with: mpjexec -n 3 ./Server\n");
}

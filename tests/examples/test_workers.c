/* examples/Workers answers every line once, with fewer workers than lines or more. */
#include "script.h"

static const char answers[] = "line 0 has 4: master deals every worker\n"
                              "line 1 has 1: waits\n"
                              "line 2 has 5: whoever answers first handed another\n"
                              "line 3 has 0:\n"
                              "line 4 has 7: until nothing remains except printing these results\n";

LOOP_TEST(every_line_is_answered_once, DEVICE_COUNT)
{
    assert_prints(_i, "\"$1\" -n 2 \"$2\"", answers);
    assert_prints(_i, "\"$1\" -n 4 \"$2\" | sort", answers);
    assert_prints(_i, "\"$1\" -n 8 \"$2\" | sort", answers);
}

TEST(one_rank_alone_is_told_how_to_start)
{
    assert_prints(0, "\"$2\"",
                  "Workers needs two ranks or more. Start it with: mpjexec -n 4 ./Workers\n");
}

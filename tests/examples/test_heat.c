/* examples/Heat settles to the known answer, with the same bits on any grid of ranks. */
#include "script.h"

#define IN_SCRATCH_FOLDER "cd \"$(mktemp -d)\"; trap 'rm -r \"$PWD\"' EXIT;"

/* The output has a fingerprint of every bit of the field. */
LOOP_TEST(one_four_and_six_ranks_give_the_same_field, DEVICE_COUNT)
{
    assert_prints(_i,
                  IN_SCRATCH_FOLDER "for n in 1 4 6; do \"$1\" -n $n \"$2\" $n.ppm >$n.out;"
                                    "diff 1.out $n.out; cmp 1.ppm $n.ppm; done;"
                                    "grep -c '^fingerprint [0-9a-f]\\{16\\}$' 6.out",
                  "1\n");
}

/* With all four edges hot it would be at 100, and by symmetry each gives a quarter of that. */
TEST(the_centre_settles_at_a_quarter_of_the_hot_edge)
{
    assert_prints(0, IN_SCRATCH_FOLDER "\"$2\" plate.ppm | grep -o 'centre.*'",
                  "centre at 25.0 degrees\n");
}

TEST(the_picture_has_three_bytes_for_each_pixel)
{
    assert_prints(0,
                  IN_SCRATCH_FOLDER "\"$2\" plate.ppm >out; head -n 3 plate.ppm;"
                                    "echo $(($(tail -n +4 plate.ppm | wc -c) - 504 * 504 * 3))",
                  "P6\n504 504\n255\n0\n");
}

TEST(an_existing_file_is_left_alone)
{
    assert_prints(0, IN_SCRATCH_FOLDER "echo mine >notes; \"$2\" notes 2>&1 || cat notes",
                  "Heat: notes: File exists\nmine\n");
}

TEST(without_a_file_it_says_how_to_start)
{
    assert_prints(0, "\"$2\" 2>&1 || echo $?",
                  "Heat: name a new file, on up to 63 ranks: mpjexec -n 6 ./Heat plate.ppm\n1\n");
}

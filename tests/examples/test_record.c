/* examples/Record, run as a newcomer runs it, prints exactly Record.out. */
#include "process.h"
#include "suite.h"

/* Runs a script in a scratch folder, with the example as $1 and its expected output as $2. */
static void assert_script_prints(const char *script, const char *expected)
{
    static const char in_scratch_folder[] =
        "folder=$(mktemp -d) && cd \"$folder\" && eval \"$0\" 2>&1; rm -r \"$folder\"";
    const char *const argv[] = {"sh", "-c", in_scratch_folder, script, RECORD, EXPECTED_OUTPUT,
                                NULL};
    struct run_result result = run_program(argv, (const char *[]){"LC_ALL=C", NULL}, NULL, 60);

    ck_assert_str_eq(result.out, expected);
    run_result_free(&result);
}

TEST(the_record_is_saved_and_read_back)
{
    assert_script_prints("\"$1\" station.bin >out && diff \"$2\" out && wc -c <station.bin",
                         "112\n");
}

TEST(an_existing_file_is_left_alone)
{
    assert_script_prints("echo mine >notes; \"$1\" notes || cat notes",
                         "Record: notes: File exists\nmine\n");
}

TEST(without_a_file_it_says_how_to_start)
{
    assert_script_prints("\"$1\" || echo $?",
                         "Record: name a new file, as in: ./Record station.bin\n1\n");
}

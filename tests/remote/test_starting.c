/* Ranks start on the right hosts, with what the user typed. */
#include "hosts.h"

#include <stdio.h>

#define SAY_WHERE "sh -c 'echo $PMI_RANK $STAND_IN_HOST'"

TEST(each_host_in_use_gets_one_connection_and_a_run_of_ranks)
{
    expect("$LAUNCH --host a:2,b,A,c -n 4 " SAY_WHERE " | sort; sort connections", 0,
           "0 a\n1 a\n2 a\n3 b\na\nb\n", "");
}

TEST(a_hostfile_gives_the_hosts_and_the_number_of_ranks)
{
    expect("printf '# ours\\r\\na slots=2\\r\\n\\r\\nb:1' >hosts\n"
           "$LAUNCH --hostfile hosts " SAY_WHERE " | sort",
           0, "0 a\n1 a\n2 b\n", "");
}

TEST(a_bad_hostfile_is_named_before_any_connection)
{
    expect("printf 'a\\n\\nb:x\\n' >hosts; $LAUNCH --hostfile hosts true; echo $?; ls", 0,
           "2\nhosts\n",
           "mpjexec: hosts, line 3: \"x\" is not a number of slots from 1 to 1048576\n");
    expect_one_line("$LAUNCH --hostfile absent true", 2, "*absent: No such file*");
    expect_one_line("$LAUNCH --hostfile /dev/null true", 2, "*names no host*");
    expect_one_line("$LAUNCH --hostfile /dev/zero true", 2, "*larger than 16 MiB*");
    expect_one_line("$LAUNCH --host 'a max_slots=2' -n 3 true", 2, "*no room for 3 ranks*");
}

TEST(hosts_are_reached_in_parallel)
{
    expect("mkfifo meeting; echo 'echo >meeting' >a.login; echo 'read <meeting' >b.login\n"
           "$LAUNCH --host a,b echo met",
           0, "met\nmet\n", "");
}

LOOP_TEST(arguments_and_variables_arrive_byte_for_byte, 2)
{
    char script[1024];

    snprintf(
        script, sizeof script,
        "texts=('' ' a  b ' \\' '\"' '$HOME `id`' $'x\\ny\\n' '\\' '*' a=b -n $'\\xff\\r'\n"
        "       \"$(seq 9999)\" '')\n"
        "for i in ${!texts[@]}; do\n"
        "  export \"OWN$i=${texts[i]}\"; names+=(OWN$i GIVEN$i)\n"
        "  exports+=(-x OWN$i -x \"GIVEN$i=${texts[i]}\"); twice+=(\"${texts[i]}\"{,})\n"
        "done\n"
        "run() { $LAUNCH %s \"$@\"; }\n"
        "run printf '<%%s>' \"${texts[@]}\" | cmp - <(printf '<%%s>' \"${texts[@]}\") &&\n"
        "run \"${exports[@]}\" printenv -0 ${names[@]} | cmp - <(printf '%%s\\0' \"${twice[@]}\")",
        _i ? "--host a" : "-n 1");
    expect(script, 0, "", "");
}

TEST(the_working_directory_and_settings_go_along_and_other_variables_do_not)
{
    expect("mkdir \"it's \\$here\"; cd it*; echo text >file\n"
           "MPJ_SPIN_US=7 OTHER=1 $LAUNCH --host a -x UNSET sh -c "
           "'cat file; echo $MPJ_SPIN_US ${OTHER-none} ${UNSET-none}'",
           0, "text\n7 none none\n", "");
}

TEST(an_exported_value_wins_over_an_inherited_one)
{
    expect("MPJ_SPIN_US=7 $LAUNCH --host a -x MPJ_SPIN_US=8 printenv MPJ_SPIN_US", 0, "8\n", "");
}

TEST(a_launcher_at_an_awkward_path_is_found_on_the_host)
{
    expect("mkdir \"it's \\$here\"; cp $MPJEXEC it*; ./it*/mpjexec --ssh $SSH --host a echo found",
           0, "found\n", "");
}

TEST(several_programs_share_a_job)
{
    expect("$LAUNCH --label -n 1 echo x : -n 2 echo y z | sort", 0, "[0] x\n[1] y z\n[2] y z\n",
           "");
    expect("$LAUNCH --label --host a:2,b:2 -n 1 echo x : -n 3 printenv STAND_IN_HOST | sort", 0,
           "[0] x\n[1] a\n[2] b\n[3] b\n", "");
    expect("$LAUNCH --host a:2,b -n 1 $TALKER ring : -n 2 env $TALKER ring | sort", 0,
           "0 of 3\n1 of 3\n2 of 3\n", "");
}

TEST(a_missing_program_is_one_line)
{
    expect_one_line("$LAUNCH --host a:2,b:2 ./absent", 127, "mpjexec: *./absent*No such file*");
    expect_one_line("$LAUNCH --host a,far -n 1 sleep 99 : -n 1 ./absent", 127, "mpjexec: *far*");
}

TEST(a_missing_remote_launcher_is_one_line)
{
    expect_one_line("echo 'command=${command//mpjexec/absent}' >far.login\n"
                    "$LAUNCH --host a,far sleep 99",
                    ANY_FAILURE, "mpjexec: *far*not found*");
}

TEST(a_missing_remote_directory_is_one_line)
{
    expect_one_line("mkdir gone; cd gone; echo 'pids=/dev/null; rm -r $PWD' >far.login\n"
                    "$LAUNCH --host far true",
                    ANY_FAILURE, "mpjexec: */gone*No such file*");
}

TEST(a_refused_login_is_one_line_with_the_reason)
{
    expect_one_line("echo 'printf \"Permission denied.\\r\\n\" >&2; exit 255' >far.login\n"
                    "$LAUNCH --host a,far sleep 99",
                    ANY_FAILURE, "mpjexec: *far*Permission denied*");
}

TEST(an_ssh_that_is_missing_or_does_nothing_is_one_line)
{
    expect_one_line("$MPJEXEC --ssh ./absent --host a,b true", ANY_FAILURE, "mpjexec: *./absent*");
    expect_one_line("$MPJEXEC --ssh true --host far true", ANY_FAILURE, "mpjexec: *far*");
}

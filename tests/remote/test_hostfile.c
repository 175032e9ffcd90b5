/* Lists of hosts are read as people write them, and a bad line is named. */
#include <plan/hostfile.h>
#include <suite.h>

#include <stdio.h>

/* The hosts as "name*slots" or "name*slots<most", or else "line N: reason". */
static const char *describe(bool parsed, struct machines *machines,
                            const struct hostfile_error *error)
{
    static char text[1024];
    FILE *out = fmemopen(text, sizeof text, "w");

    text[0] = '\0';
    if (!parsed)
        fprintf(out, "line %d: %s", error->line, error->reason);
    for (int i = 0; parsed && i < machines->count; i++) {
        fprintf(out, "%s%s*%d", i ? " " : "", machines->list[i].name, machines->list[i].slots);
        if (machines->list[i].most_ranks)
            fprintf(out, "<%d", machines->list[i].most_ranks);
    }
    fclose(out);
    machines_free(machines);
    return text;
}

static const char *read_bytes(const char *text, size_t size)
{
    struct machines machines = {0};
    struct hostfile_error error;

    return describe(hostfile_parse(text, size, &machines, &error), &machines, &error);
}

static const char *read_file(const char *text)
{
    return read_bytes(text, strlen(text));
}

static const char *read_list(const char *text)
{
    struct machines machines = {0};
    struct hostfile_error error;

    return describe(hostfile_parse_list(text, &machines, &error), &machines, &error);
}

static void assert_refused(const char *text, const char *words)
{
    const char *outcome = read_file(text);

    ck_assert_msg(!strncmp(outcome, "line ", 5) && strstr(outcome, words), "%.80s gave %s", text,
                  outcome);
}

TEST(the_spellings_of_four_launchers_are_read)
{
    ck_assert_str_eq(read_file("a slots=2\nb slots=1 max_slots=4\nc max-slots=3\n"),
                     "a*2 b*1<4 c*3<3");
    ck_assert_str_eq(read_file("a:2\nb\n"), "a*2 b*1");
    ck_assert_str_eq(read_file("a\na\nb\nb\na\n"), "a*3 b*2");
    ck_assert_str_eq(read_file("b\na\n"), "b*1 a*1");
}

TEST(a_name_may_be_an_address_or_carry_a_user)
{
    ck_assert_str_eq(read_file("ada@n-1.x_y:2\n192.0.2.1:3\nfd00::1\n[fd00::2]:4\n[fe80::1%eth0]"),
                     "ada@n-1.x_y*2 192.0.2.1*3 fd00::1*1 fd00::2*4 fe80::1%eth0*1");
}

TEST(a_file_as_people_save_it_reads_like_a_clean_one)
{
    static const char *const files[] = {
        "a slots=2\nb",
        "a slots=2\r\nb\r\n",
        "a slots=2\rb\r",
        "\xef\xbb\xbf\x61 slots=2\r\nb",
        "\n\n  \na slots=2\n\t\r\nb\n\n",
        "\ta\tslots=2\t\n  b  \n",
        "# caf\xc3\xa9\na slots=2 # c:3\n#d\nb#e",
        "a SLOTS = 2\nb\n",
        "a\nb\nA\n",
    };

    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_str_eq(read_file(files[i]), "a*2 b*1");
    ck_assert_str_eq(read_file(""), "");
}

TEST(a_bad_line_is_named_by_its_number_whatever_ends_the_lines)
{
    assert_refused("a\n\n# note\nb:x\n", "line 4: \"x\" is not a number of slots");
    assert_refused("a\r\n\r\n# note\r\nb:x\r\n", "line 4: ");
    assert_refused("a\r\r# note\rb:x", "line 4: ");
}

TEST(a_bad_count_or_setting_is_quoted)
{
    assert_refused("a:0", "\"0\" is not a number");
    assert_refused("a:-1", "\"-1\" is not a number");
    assert_refused("a:", "\"\" is not a number");
    assert_refused("a slots=", "\"\" is not a number");
    assert_refused("a slots=2.5", "\"2.5\" is not a number");
    assert_refused("a:4294967297", "\"4294967297\" is not a number");
    assert_refused("a:2 slots=3", "given twice");
    assert_refused("a slots=3 max_slots=2", "slots=3 is more than max_slots=2");
    assert_refused("a b", "\"b\" follows the host");
}

TEST(a_name_that_ssh_or_a_shell_would_act_on_is_refused)
{
    static const char *const names[] = {"-v",  "-oPort", "[-v]:2", "a;b", "$a",  "a*",
                                        "'a'", ":2",     "[]",     "[a",  "a,b", "a/b"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_refused(names[i], "is not a host's name");
}

TEST(an_unseen_byte_is_named_with_its_column)
{
    assert_refused("a\xc2\xa0slots=2", "column 2 holds the byte 0xc2");
    assert_refused("\xff\xfe\x61", "save the file as plain ASCII or UTF-8");
    ck_assert_ptr_nonnull(strstr(read_bytes("a\0b", 3), "column 2 holds the byte 0x00"));
}

TEST(names_and_lines_have_limits_but_comments_do_not)
{
    char text[5000];

    snprintf(text, sizeof text, "%0*d", MAX_MACHINE_NAME, 0);
    ck_assert_uint_eq(strlen(read_file(text)), MAX_MACHINE_NAME + strlen("*1"));
    snprintf(text, sizeof text, "%0*d", MAX_MACHINE_NAME + 1, 0);
    assert_refused(text, "not a host's name");
    snprintf(text, sizeof text, "a%4000s", "");
    assert_refused(text, "longer than 1023 bytes");
    snprintf(text, sizeof text, "a #%4000s", "");
    ck_assert_str_eq(read_file(text), "a*1");
}

TEST(hosts_and_slots_are_refused_just_past_their_limits)
{
    static char text[8 * (MAX_MACHINES + 1)];
    char *end = text;

    for (int i = 0; i <= MAX_MACHINES; i++)
        end += sprintf(end, "n%d\n", i);
    assert_refused(text, "line 4097: there are more than 4096 hosts");
    ck_assert_str_eq(read_file("a:1048575\nb"), "a*1048575 b*1");
    assert_refused("a:1048576\nb", "line 2: there are more than");
}

TEST(a_list_has_commas_between_its_entries)
{
    ck_assert_str_eq(read_list("a,b:2, a,[fd00::1]:3,"), "a*2 b*2 fd00::1*3");
    ck_assert_str_eq(read_list("a,-b"), "line 2: \"-b\" is not a host's name");
}

static void assert_sound(const struct machines *machines)
{
    int slots = 0;

    for (int i = 0; i < machines->count; i++) {
        const struct machine *machine = &machines->list[i];

        ck_assert(machine->name[0] && machine->name[0] != '-' && machine->slots > 0);
        ck_assert_ptr_null(strpbrk(machine->name, " \t\r\n#=[]$\xff"));
        slots += machine->slots;
    }
    ck_assert_int_eq(slots, machines->slots);
}

TEST(any_text_gives_sound_hosts_or_a_reason)
{
    static const char *const pieces[] = {
        "a", "B",    "7",       "0",           ":",       ":2",           "[",  "]",
        "-", "=",    " ",       "\t",          "\n",      "\n",           "\r", "#",
        "$", "\xff", " slots=", " max_slots=", "1048576", "\xef\xbb\xbf",
    };
    uint64_t seed = 1;
    int accepted = 0;

    for (int round = 0; round < 5000; round++) {
        char text[256] = "", room[sizeof text], *end = text;
        struct machines machines = {0};
        struct hostfile_error error = {0};

        for (uint64_t left = 1 + random_below(&seed, 10); left; left--)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);

        /* At the end of its array, so that a sanitizer sees any read past the end. */
        size_t size = (size_t)(end - text);
        char *exact = memcpy(room + sizeof room - size, text, size);

        if (hostfile_parse(exact, size, &machines, &error))
            accepted += machines.count > 0;
        else
            ck_assert(error.line >= 1 && (size_t)error.line <= size && error.reason[0]);
        assert_sound(&machines);
        machines_free(&machines);
    }
    ck_assert_int_gt(accepted, 100);
}

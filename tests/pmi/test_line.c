/* The PMI-1 line format. */
#include <pmi_line.h>
#include <suite.h>

#include <stdlib.h>

TEST(fields_are_found_by_name_in_any_order)
{
    char text[] = "rc=0  cmd=get_result msg=all is well value=a=b,c empty=\r\n";
    struct pmi_line line;

    ck_assert(pmi_line_parse(&line, text));
    ck_assert_str_eq(pmi_line_field(&line, "cmd"), "get_result");
    ck_assert_str_eq(pmi_line_field(&line, "value"), "a=b,c");
    ck_assert_str_eq(pmi_line_field(&line, "empty"), "");
    ck_assert_ptr_null(pmi_line_field(&line, "val"));
    ck_assert_uint_eq(line.stray_words, 2);
}

TEST(a_line_without_a_command_or_with_too_many_fields_is_refused)
{
    struct pmi_line line;

    ck_assert(!pmi_line_parse(&line, (char[]){""}));
    ck_assert(!pmi_line_parse(&line, (char[]){"cmd mcmd=spawn"}));
    ck_assert(pmi_line_parse(&line, (char[]){"cmd=x = = = = = = = = = = = = = = ="}));
    ck_assert(!pmi_line_parse(&line, (char[]){"cmd=x = = = = = = = = = = = = = = = ="}));
}

TEST(only_a_whole_int_is_a_number)
{
    static const char *const others[] = {NULL, "", "-", "7x", "1.5", "2147483648", "-2147483649"};
    int number = 0;

    ck_assert(pmi_parse_int("-2147483648", &number));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert(!pmi_parse_int(others[i], &number));
    ck_assert_int_eq(number, INT32_MIN);
}

/* Walks the original text word by word, and expects the same fields at the same offsets. */
static void check_against_model(const char *original)
{
    char *text = strdup(original);
    struct pmi_line line;
    bool parsed = pmi_line_parse(&line, text), has_command = false, same = true;
    size_t fields = 0;

    for (size_t at = 0; at < strlen(original); at += strcspn(original + at, " \r\n") + 1) {
        size_t name = strcspn(original + at, "= \r\n"), word = strcspn(original + at, " \r\n");

        if (name == word)
            continue;
        has_command |= strncmp(original + at, "cmd=", 4) == 0;
        if (fields < line.count) {
            const struct pmi_field *field = &line.fields[fields];

            same &= field->name == text + at && strlen(field->name) == name &&
                    field->value == text + at + name + 1 && strlen(field->value) == word - name - 1;
        }
        fields++;
    }
    ck_assert_msg(same && parsed == (has_command && fields <= PMI_MAX_FIELDS) &&
                      (!parsed || line.count == fields),
                  "misread \"%s\"", original);
    free(text);
}

TEST(random_text_splits_as_a_naive_model_says)
{
    static const char *const pieces[] = {"cmd=", "cmd", "=", " ", " ", "\n", "\r", "k", "\xff"};
    uint64_t seed = 1;

    for (int round = 0; round < 20000; round++) {
        char text[1024] = "", *end = text;

        for (uint64_t count = random_below(&seed, 150); count > 0; count--)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);
        check_against_model(text);
    }
}

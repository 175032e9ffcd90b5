/* Both layouts have the same cells, and every fact in them comes from the list. */
#include "settings_table.h"

#include "common.h"

#include <settings/list.h>

#include <stdio.h>

struct layout {
    const char *settings_heading, *counters_heading;
    void (*print_setting)(const mpjdev_variable_t *setting, const char *usual, const char *allowed);
    void (*print_counter)(const mpjdev_variable_t *counter);
};

static const char *when_written(const mpjdev_variable_t *setting)
{
    return setting->role == MPJDEV_SET_ANY_TIME ? "at any time" : "before init";
}

static const char *what_is_counted(const mpjdev_variable_t *counter)
{
    return counter->role == MPJDEV_COUNTS_TOTAL ? "total" : "level";
}

static void print_plain_setting(const mpjdev_variable_t *setting, const char *usual,
                                const char *allowed)
{
    printf("%-28s%-10s%-28s%s\n    %s\n", setting->name, usual, allowed, when_written(setting),
           setting->description);
}

static void print_plain_counter(const mpjdev_variable_t *counter)
{
    printf("%-28s%s\n    %s\n", counter->name, what_is_counted(counter), counter->description);
}

static void print_markdown_setting(const mpjdev_variable_t *setting, const char *usual,
                                   const char *allowed)
{
    printf("| `%s` | %s | %s | %s | %s |\n", setting->name, usual, allowed, when_written(setting),
           setting->description);
}

static void print_markdown_counter(const mpjdev_variable_t *counter)
{
    printf("| `%s` | %s | %s |\n", counter->name, what_is_counted(counter), counter->description);
}

static const struct layout plain_layout = {
    "SETTING                     DEFAULT   ALLOWED                     MAY BE WRITTEN\n",
    "\nCOUNTER                     KIND\n",
    print_plain_setting,
    print_plain_counter,
};

static const struct layout markdown_layout = {
    "# Settings and counters\n\n"
    "This page is the output of `mpjexec --settings=markdown`. A program lists, reads and writes "
    "both\n"
    "with the calls in `<mpjdev_variable.h>`.\n\n"
    "## Settings\n\n"
    "Each is an environment variable. `mpjdev_init` fails on a bad value and says what is allowed, "
    "and an\n"
    "unknown `MPJ_*` name gets a warning. Give every rank the same. Sizes may end in `K`, `M` or "
    "`G`.\n\n"
    "| setting | default | allowed | may be written | meaning |\n|---|---|---|---|---|\n",
    "\n## Counters\n\n"
    "Each rank has its own. A total only grows, and a level tells how much there is now.\n\n"
    "| counter | kind | meaning |\n|---|---|---|\n",
    print_markdown_setting,
    print_markdown_counter,
};

static void describe_allowed(const mpjdev_variable_t *setting, struct bytes *text)
{
    char value[MPJDEV_VARIABLE_TEXT];

    if (setting->kind == MPJDEV_STRING) {
        bytes_format(text, "up to %zu characters", (size_t)setting->most);
    } else if (setting->kind == MPJDEV_CHOICE || setting->kind == MPJDEV_BOOL) {
        for (uint64_t each = setting->least; each <= setting->most; each++) {
            variable_format(setting, each, value);
            bytes_format(text, "%s%s", text->length ? ", " : "", value);
        }
    } else {
        variable_format(setting, setting->least, value);
        bytes_format(text, "%s to ", value);
        variable_format(setting, setting->most, value);
        bytes_format(text, "%s", value);
    }
    bytes_append(text, "", 1);
}

static void print_setting(const struct layout *layout, const mpjdev_variable_t *setting)
{
    char usual[MPJDEV_VARIABLE_TEXT] = "empty";
    struct bytes allowed = {0};

    if (setting->kind != MPJDEV_STRING)
        variable_format(setting, setting->usual, usual);
    describe_allowed(setting, &allowed);
    layout->print_setting(setting, usual, allowed.data);
    bytes_free(&allowed);
}

void settings_table_print(bool markdown)
{
    const struct layout *layout = markdown ? &markdown_layout : &plain_layout;
    size_t index = 0;

    fputs(layout->settings_heading, stdout);
    while (index < SETTING_COUNT)
        print_setting(layout, mpjdev_variable_at(index++));
    fputs(layout->counters_heading, stdout);
    while (mpjdev_variable_at(index))
        layout->print_counter(mpjdev_variable_at(index++));
}

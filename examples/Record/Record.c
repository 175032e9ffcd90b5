/* Saves a record of strings and arrays to a file, maps the file, and reads the record in place.
 *
 *     cc Record.c -o Record $(pkg-config --cflags --libs mpjbuf)
 *     ./Record station.bin
 *     mpjdump station.bin
 */
#include <err.h>
#include <fcntl.h>
#include <mpjbuf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct station {
    const char *name;
    const char *unit;
    size_t readings;
    const int *hours;
    const double *temperatures;
};

static const struct station summit = {
    .name = "North summit",
    .unit = "Celsius",
    .readings = 4,
    .hours = (const int[]){0, 6, 12, 18},
    .temperatures = (const double[]){-7.5, -9.25, 1.5, -2},
};

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static void pack(mpjbuf_t *buf, const struct station *station)
{
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_string(buf, station->name);
    mpjbuf_write_string(buf, station->unit);
    mpjbuf_write_section(buf, station->hours, station->readings);
    mpjbuf_write_section(buf, station->temperatures, station->readings);
    check(mpjbuf_commit(buf)); /* reports any write that failed */
}

/* Copies nothing: the station points into the buffer's bytes. */
static struct station view(mpjbuf_t *buf)
{
    struct station station;

    check(mpjbuf_get_section_header(buf, MPJBUF_BLOB, NULL));
    check(mpjbuf_view_string(buf, &station.name));
    check(mpjbuf_view_string(buf, &station.unit));
    check(mpjbuf_get_section_header(buf, MPJBUF_INT32, &station.readings));
    check(mpjbuf_view(buf, station.readings, &station.hours));
    check(mpjbuf_get_section_header(buf, MPJBUF_DOUBLE, NULL));
    check(mpjbuf_view(buf, station.readings, &station.temperatures));
    return station;
}

static void print(struct station station)
{
    printf("%s, in %s\n", station.name, station.unit);
    for (size_t i = 0; i < station.readings; i++)
        printf("%02d:00 %6.2f\n", station.hours[i], station.temperatures[i]);
}

static void save(const char *path, const struct station *station)
{
    mpjbuf_t *buf;
    const void *bytes;
    size_t size;

    check(mpjbuf_new(0, &buf));
    pack(buf, station);
    check(mpjbuf_bytes(buf, &bytes, &size));

    FILE *file = fopen(path, "wbx"); /* never replaces a file */
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
    mpjbuf_free(buf);
}

static void show(const char *path)
{
    int fd = open(path, O_RDONLY);
    struct stat file;
    mpjbuf_t *buf;

    if (fd < 0 || fstat(fd, &file) != 0)
        err(EXIT_FAILURE, "%s", path);

    size_t size = (size_t)file.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        err(EXIT_FAILURE, "%s", path);
    close(fd);

    check(mpjbuf_open(bytes, size, &buf)); /* refuses a damaged file */
    print(view(buf));
    mpjbuf_free(buf);
    munmap(bytes, size);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "name a new file, as in: ./Record station.bin");
    save(argv[1], &summit);
    show(argv[1]);
    return EXIT_SUCCESS;
}

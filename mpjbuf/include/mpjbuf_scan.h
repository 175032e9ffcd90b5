/* Finds and checks stored sections one at a time, for tools that list a buffer or rescue the sound
 * part of a damaged one. */
#ifndef MPJBUF_SCAN_H
#define MPJBUF_SCAN_H

#include <mpjbuf_ext.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How far a scan has come. It starts as all zeros, and is done once `end` is the size. */
typedef struct {
    size_t sections;        /* that were found sound */
    size_t start;           /* of the last one's header */
    size_t end;             /* of its elements */
    mpjbuf_header_t header; /* of the last one */
} mpjbuf_scan_t;

/* Checks the next section of untrusted bytes, as mpjbuf_open does, and moves `scan` past it.
 * mpjbuf_open then accepts the first `end` bytes, and also those from `start` to `end` alone. The
 * bytes stay the caller's. Errors, which change nothing: MPJ_EFORMAT, MPJ_EINVAL, and
 * MPJ_EUNDERFLOW if the scan is done. Any thread. */
MPJ_API MPJ_MUST_USE int mpjbuf_scan_section(const void *bytes, size_t size, mpjbuf_scan_t *scan);

#ifdef __cplusplus
}
#endif
#endif

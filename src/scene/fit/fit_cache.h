// A cache of fitted shapes, so that objects with the same mesh and scale share one shape, and those
// that differ only by a uniform scale share its hull or tree. Copies in other proportions share the
// cuts of a decomposition.
#ifndef KM_SCENE_FIT_FIT_CACHE_H
#define KM_SCENE_FIT_FIT_CACHE_H

#include "scene/fit/fit.h"

// All that a fit depends on. Keys are compared as bytes, so the struct has no padding.
typedef struct km_fit_key {
    uint64_t mesh;
    int32_t proportions[6]; // the stretch over its largest entry, rounded
    uint32_t collider;
    uint16_t dynamic, exact;
    // As bits. A size of 0 marks the fit that other sizes are scaled from. With no proportions,
    // the size instead numbers the decompositions that others are stretched from.
    uint32_t margin, size;
} km_fit_key;

typedef struct km_fit_entry {
    km_fit_key key;
    km_fit fit; // with no shape in a free slot
    dmat3 stretch;
    double size;         // the stretch's largest entry
    float tolerance;     // metres to which a decomposition was cut; 0 for the default
    uint32_t first_size; // in the entry that others are scaled from, the key's size that it serves
} km_fit_entry;

// A hash table with linear probing. Starts out zeroed.
typedef struct km_fit_cache {
    km_fit_entry *entries;
    size_t capacity, count;
    size_t deferred_trims; // meshes removed since the last rebuild
} km_fit_cache;

// Finds or makes the fit of a mesh under an upper triangular stretch. `mesh` is any number that
// identifies `soup`. The caller releases the fit's shape. It fails as km_fit_collider does.
km_status km_cached_fit(km_fit_cache *cache, const km_allocator *allocator, uint64_t mesh,
                        const km_soup *soup, dmat3 stretch, km_fit_request request, km_fit *fit,
                        km_error *error);

// Tells the cache that a mesh has been removed. Once enough have been, it drops the fits that no
// collider uses.
void km_fit_cache_trim(km_fit_cache *cache, const km_allocator *allocator);
void km_fit_cache_free(km_fit_cache *cache, const km_allocator *allocator);

// Fits a collider to a stretched copy of a mesh, with no cache.
km_status km_fit_afresh(const km_allocator *allocator, const km_soup *soup, dmat3 stretch,
                        km_fit_request request, km_fit *fit, km_error *error);

#endif

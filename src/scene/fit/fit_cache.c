// The cache of fitted shapes. A mesh's first fit is stored with no size, and fits of other sizes
// are scaled from it.
#include "scene/fit/fit_cache.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/tuning.h"
#include "scene/fit/fit_stretch.h"
#include "scene/markup/markup.h"

// The entry that has this key, or the free slot where it belongs.
static km_fit_entry *find_slot(const km_fit_cache *cache, const km_fit_key *key) {
    KM_ASSERT(cache->count < cache->capacity);
    uint64_t words[sizeof(*key) / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof(words));
    for (size_t i = 0; i < KM_COUNT_OF(words); i++)
        hash = hash_mix(hash, words[i]);
    size_t slot = hash_slot(hash, cache->capacity);
    while (cache->entries[slot].fit.shape &&
           memcmp(&cache->entries[slot].key, key, sizeof(*key)) != 0)
        slot = (slot + 1) & (cache->capacity - 1);
    return &cache->entries[slot];
}

// Whether the cache holds the only reference to the entry's shape.
static bool is_unused(const km_fit_entry *entry) {
    return atomic_load(&entry->fit.shape->references) == 1;
}

// Rehashes into a table with room to spare, dropping unused fits. False if there is no memory.
static bool rebuild(km_fit_cache *cache, const km_allocator *allocator) {
    km_fit_cache old = *cache;
    size_t used = 0;
    for (size_t i = 0; i < old.capacity; i++)
        used += old.entries[i].fit.shape && !is_unused(&old.entries[i]);
    size_t capacity = hash_table_size(2 * used + 2);
    km_fit_entry *entries = km_allocate_zeroed(allocator, capacity, sizeof(km_fit_entry));
    if (!entries)
        return false;
    *cache = (km_fit_cache){.entries = entries, .capacity = capacity};
    for (size_t i = 0; i < old.capacity; i++) {
        const km_fit_entry *entry = &old.entries[i];
        if (entry->fit.shape && !is_unused(entry)) {
            *find_slot(cache, &entry->key) = *entry;
            cache->count++;
        } else {
            km_shape_release(entry->fit.shape);
        }
    }
    km_free(allocator, old.entries);
    return true;
}

void km_fit_cache_trim(km_fit_cache *cache, const km_allocator *allocator) {
    if (++cache->deferred_trims > cache->count / KM_FIT_TRIM_DIVISOR)
        rebuild(cache, allocator);
}

void km_fit_cache_free(km_fit_cache *cache, const km_allocator *allocator) {
    for (size_t i = 0; i < cache->capacity; i++)
        km_shape_release(cache->entries[i].fit.shape);
    km_free(allocator, cache->entries);
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

// Makes a fit's key, and gives the stretch's largest entry as `size`. Rounding to about a millionth
// lets objects that are rotated differently have the same key.
static km_fit_key key_for(uint64_t mesh, dmat3 stretch, km_fit_request request, double *size) {
    const double entries[6] = {stretch.x.x, stretch.y.x, stretch.y.y,
                               stretch.z.x, stretch.z.y, stretch.z.z};
    km_fit_key key = {
        mesh, {0}, request.collider, request.dynamic, request.exact, bits_of(request.margin), 0};
    *size = 0;
    for (int i = 0; i < 6; i++)
        *size = maxd(*size, fabs(entries[i]));
    for (int i = 0; i < 6; i++)
        key.proportions[i] = (int32_t)floor(entries[i] / *size * (1 << 20) + 0.5);
    key.size = (bits_of((float)*size) + 4) >> 3 | 1u << 31;
    return key;
}

km_status km_fit_afresh(const km_allocator *allocator, const km_soup *soup, dmat3 stretch,
                        km_fit_request request, km_fit *fit, km_error *error) {
    km_soup stretched = {0};
    km_status status =
        km_soup_add_transformed(&stretched, allocator, soup, &(affine){stretch, DVEC3_ZERO}, error);
    if (status == KM_OK)
        status = km_fit_collider(&stretched, request, allocator, fit, error);
    km_soup_free(&stretched, allocator);
    return status;
}

static km_status fit_by_scaling(const km_fit *original, double scale, km_fit *fit,
                                km_error *error) {
    *fit = *original;
    fit->offset = d3_scale(original->offset, scale);
    fit->moments = km_moments_scaled(&original->moments, scale);
    fit->shape = NULL;
    km_shape **last = &fit->shape;
    for (km_shape *part = original->shape; part;
         part = part->next_part, last = &(*last)->next_part) {
        km_status status = km_shape_create_scaled(part, (float)scale, last, error);
        if (status != KM_OK) {
            km_shape_release(fit->shape);
            return status;
        }
    }
    return KM_OK;
}

// A fit that has been asked for.
typedef struct lookup {
    km_fit_cache *cache;
    const km_allocator *allocator;
    const km_soup *soup;
    km_fit_request request;
    km_fit_entry wanted; // all but its fit
    km_error *error;
} lookup;

static km_fit_entry *store(const lookup *l, km_fit_key key, const km_fit *fit) {
    km_fit_entry *entry = find_slot(l->cache, &key);
    *entry = l->wanted;
    entry->key = key;
    entry->fit = *fit;
    l->cache->count++;
    return entry;
}

static km_status store_afresh(const lookup *l, km_fit_key key, km_fit_entry **entry) {
    km_fit fit;
    KM_TRY(km_fit_afresh(l->allocator, l->soup, l->wanted.stretch, l->request, &fit, l->error));
    *entry = store(l, key, &fit);
    return KM_OK;
}

static bool may_rescale(const km_fit_entry *first, double ratio) {
    return !first->fit.thickened && ratio > KM_FIT_MIN_RESCALE && ratio < KM_FIT_MAX_RESCALE;
}

static km_status find_fit(const lookup *l, km_fit_entry **entry) {
    km_fit_key any_size = l->wanted.key;
    any_size.size = 0;
    km_fit_entry *first = find_slot(l->cache, &any_size);
    if (!first->fit.shape)
        return store_afresh(l, any_size, entry);
    *entry = first->first_size == l->wanted.key.size ? first : find_slot(l->cache, &l->wanted.key);
    if ((*entry)->fit.shape)
        return KM_OK;
    // A margin and a flat hull's thickness are in metres, so such fits cannot be scaled.
    const double ratio = l->wanted.size / first->size;
    if (l->request.margin != 0 || !may_rescale(first, ratio))
        return store_afresh(l, l->wanted.key, entry);
    km_fit fit;
    KM_TRY(fit_by_scaling(&first->fit, ratio, &fit, l->error));
    *entry = store(l, l->wanted.key, &fit);
    return KM_OK;
}

// Makes the wanted decomposition from another of its mesh. KM_INVALID_ARGUMENT if that is too
// unlike it.
static km_status derive_decomposition(const lookup *l, km_fit_entry *source, km_fit_entry **entry) {
    double size;
    const km_fit_key own = key_for(source->key.mesh, source->stretch, l->request, &size);
    const bool is_alike =
        memcmp(own.proportions, l->wanted.key.proportions, sizeof(own.proportions)) == 0;
    *entry = source;
    if (is_alike && own.size == l->wanted.key.size)
        return KM_OK;

    affine back;
    if (!km_affine_inverse(&(affine){source->stretch, DVEC3_ZERO}, &back))
        return KM_INVALID_ARGUMENT;
    const dmat3 map = dmat3_mul(l->wanted.stretch, back.linear);
    const km_stretch_range range = km_stretch_range_of(map);
    if (!may_rescale(source, range.most) || range.most > KM_FIT_MAX_DISTORTION * range.least ||
        range.most * source->tolerance > l->request.margin * (1 + KM_FIT_UNSCALED_TOLERANCE))
        return KM_INVALID_ARGUMENT;
    km_fit fit;
    KM_TRY(is_alike ? fit_by_scaling(&source->fit, l->wanted.size / size, &fit, l->error)
                    : km_stretch_decomposition(&source->fit, map, &fit, l->error));
    *entry = store(l, l->wanted.key, &fit);
    return KM_OK;
}

static km_status find_decomposition(lookup *l, km_fit_entry **entry) {
    *entry = find_slot(l->cache, &l->wanted.key);
    if ((*entry)->fit.shape)
        return KM_OK;
    km_fit_key key = l->wanted.key;
    memset(key.proportions, 0, sizeof(key.proportions));
    for (key.size = 0; key.size < KM_FIT_MAX_SOURCES; key.size++) {
        km_fit_entry *source = find_slot(l->cache, &key);
        if (!source->fit.shape) {
            // A mesh that comes in several sizes is cut more finely than asked, to serve larger
            // copies too.
            if (key.size > 0)
                l->request.margin /= KM_FIT_TOLERANCE_HEADROOM;
            l->wanted.tolerance = l->request.margin;
            return store_afresh(l, key, entry);
        }
        const km_status status = derive_decomposition(l, source, entry);
        if (status != KM_INVALID_ARGUMENT)
            return status;
    }
    return store_afresh(l, l->wanted.key, entry);
}

km_status km_cached_fit(km_fit_cache *cache, const km_allocator *allocator, uint64_t mesh,
                        const km_soup *soup, dmat3 stretch, km_fit_request request, km_fit *fit,
                        km_error *error) {
    if (2 * (cache->count + 2) > cache->capacity && !rebuild(cache, allocator))
        return KM_NO_MEMORY(error, "collider");
    lookup l = {cache, allocator, soup, request, {.stretch = stretch}, error};
    l.wanted.key = key_for(mesh, stretch, request, &l.wanted.size);
    l.wanted.first_size = l.wanted.key.size;
    km_fit_entry *entry;
    KM_TRY(request.collider == KM_MARKUP_DECOMPOSE ? find_decomposition(&l, &entry)
                                                   : find_fit(&l, &entry));
    *fit = entry->fit;
    km_shape_retain(fit->shape);
    return KM_OK;
}

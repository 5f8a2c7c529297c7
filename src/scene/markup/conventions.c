// The table of Godot's suffixes and Unreal's prefixes, and the markup that each stands for.
#include "kinemesh/conventions.h"

#include "base/memory.h"
#include "base/text.h"

#define TEXT(name, text) {.key = (name), .kind = KM_VALUE_STRING, .string = (text)}
#define OBJECT(name, size, ...)                                                                \
    {                                                                                          \
        .key = (name), .kind = KM_VALUE_OBJECT, .count = (size), .items = (const km_value[]) { \
            __VA_ARGS__                                                                        \
        }                                                                                      \
    }
#define PHYSICS(name, text) OBJECT("physics", 1, TEXT(name, text))
#define STATIC_BODY {.key = "physics", .kind = KM_VALUE_OBJECT}
#define UNDRAWN {.key = "collisionOnly", .kind = KM_VALUE_BOOL, .number = 1}

static const km_value static_body = OBJECT(NULL, 1, STATIC_BODY),
                      convex = OBJECT(NULL, 1, PHYSICS("collider", "convex")),
                      rigid = OBJECT(NULL, 1, PHYSICS("type", "dynamic")),
                      empty = OBJECT(NULL, 1, PHYSICS("collider", "box")),
                      only = OBJECT(NULL, 2, STATIC_BODY, UNDRAWN),
                      only_convex = OBJECT(NULL, 2, PHYSICS("collider", "convex"), UNDRAWN),
                      hull = OBJECT(NULL, 1, TEXT("collisionOnly", "convex")),
                      box = OBJECT(NULL, 1, TEXT("collisionOnly", "box")),
                      sphere = OBJECT(NULL, 1, TEXT("collisionOnly", "sphere")),
                      capsule = OBJECT(NULL, 1, TEXT("collisionOnly", "capsule"));

static const km_convention of_empties[] = {{"-colonly", &empty, false},
                                           {"-convcolonly", &empty, false}},
                           of_all[] = {
                               {"-col", &static_body, false}, {"-convcol", &convex, false},
                               {"-colonly", &only, false},    {"-convcolonly", &only_convex, false},
                               {"-rigid", &rigid, false},     {"-noimp", NULL, false},
                               {"UCX_", &hull, true},         {"UBX_", &box, true},
                               {"USP_", &sphere, true},       {"UCP_", &capsule, true}};

size_t km_name_without_number(const char *name, size_t length) {
    size_t end = name ? length : 0;
    while (end > 0 && is_digit(name[end - 1]))
        end--;
    return end > 0 && end < length && strchr("._ ", name[end - 1]) ? end - 1 : end;
}

// As in Godot, a suffix may be in any case, start with an underscore, and have numbers after it.
static bool follows(const char *name, const km_convention *convention) {
    const char *word = convention->word;
    const size_t size = strlen(word);
    size_t end = strlen(name);
    if (convention->has_owner)
        return strncmp(name, word, size) == 0;
    for (size_t shorter; (shorter = km_name_without_number(name, end)) < end;)
        end = shorter;
    bool same = end >= size && strchr("-_", name[end - size]);
    for (size_t i = 1; same && i < size; i++)
        same = to_lower(name[end - size + i]) == word[i];
    return same;
}

const km_convention *km_convention_of(const char *name, bool has_mesh) {
    for (size_t i = 0; name && !has_mesh && i < KM_COUNT_OF(of_empties); i++)
        if (follows(name, &of_empties[i]))
            return &of_empties[i];
    for (size_t i = 0; name && i < KM_COUNT_OF(of_all); i++)
        if (follows(name, &of_all[i]))
            return &of_all[i];
    return NULL;
}

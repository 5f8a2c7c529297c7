// Reading the KHR and OMI physics extensions, and deciding which nodes are bodies. A node with
// `motion` is one, and takes the colliders under it. A collider or trigger with no body above it is
// a static body.
#include "rig/rig.h"

#include "kinemesh/scene.h"
#include "rig/gravity.h"
#include "rig/joints.h"
#include "rig/materials.h"
#include "rig/motion.h"
#include "rig/shapes.h"

// Where a node has several, the last wins.
static const km_dialect dialects[] = {
    {KM_OMI_BODIES, KM_OMI_SHAPES, KM_OMI_JOINTS, false},
    {KM_OLD_KHR_BODIES, KM_OLD_KHR_SHAPES, KM_OLD_KHR_BODIES, true},
    {KM_KHR_BODIES, KM_KHR_SHAPES, KM_KHR_BODIES, true}};

// What a node says of its body in one dialect. Each may be NULL.
typedef struct body_fields {
    const km_value *extension, *motion, *collider, *trigger;
} body_fields;

static const km_value *body_extension(const km_rig_reader *r, uint32_t node) {
    return extension_of(km_value_item(r->nodes, node), r->dialect.bodies);
}

// In OMI's older drafts the body extension is itself the motion, or has the type "trigger", and
// shapes have an extension of their own on its node or a child.
static body_fields fields_of(const km_rig_reader *r, uint32_t node) {
    static const km_value compound = {.kind = KM_VALUE_OBJECT};
    const km_value *extension = body_extension(r, node),
                   *shape = extension_of(&r->nodes->items[node], r->dialect.shapes);
    const bool has_type = km_value_field(extension, "type");
    if (r->dialect.khronos || (!has_type && !shape))
        return (body_fields){extension, km_value_field(extension, "motion"),
                             km_value_field(extension, "collider"),
                             km_value_field(extension, "trigger")};
    if (field_is(has_type ? extension : body_extension(r, r->parents[node]), "type", "trigger"))
        return (body_fields){extension, NULL, NULL, shape ? shape : &compound};
    return (body_fields){extension, has_type ? extension : km_value_field(extension, "motion"),
                         shape, NULL};
}

// Whether a collider or trigger is a compound: it has no shape, and gathers those under it.
static bool is_compound(const km_value *compound) {
    const km_value *shape = km_value_field(compound, "shape");
    return compound && !km_value_field(compound, "geometry") && (!shape || shape->number == -1);
}

// Whether a node is a body whatever is above it: it has `motion`, or markup in the extension's
// `extras`.
static bool is_own_body(body_fields fields) {
    return fields.motion || km_value_field(km_value_field(fields.extension, "extras"), "physics");
}

// Notes the nodes that the current node's compound trigger lists.
static void claim_triggers(km_rig_reader *r, const km_value *trigger) {
    const km_value *list = km_value_field(trigger, "nodes");
    for (uint32_t i = 0; i < value_count(list, KM_VALUE_ARRAY); i++) {
        double index = -1;
        km_value_to_number(&list->items[i], &index);
        const uint32_t node = index >= 0 && index < r->rig->node_count ? (uint32_t)index : KM_NONE;
        uint32_t at = node;
        for (uint32_t depth = 0; at != KM_NONE && at != r->node && depth < KM_SCENE_MAX_DEPTH;
             depth++)
            at = r->parents[at];
        if (at == r->node && node != r->node && fields_of(r, node).trigger)
            r->compounds[node] = r->node;
        else
            km_rig_warn_of_value(r, "one of trigger.nodes", &list->items[i],
                                 "is no trigger under it");
    }
}

// Whether an ancestor takes the current node's collider, or with `sensor` its trigger. A compound
// trigger takes those that it lists, or all if it has no list.
static bool has_body_above(const km_rig_reader *r, bool sensor) {
    uint32_t at = r->parents[r->node];
    for (uint32_t depth = 0; at != KM_NONE && depth < KM_SCENE_MAX_DEPTH;
         depth++, at = r->parents[at]) {
        const body_fields above = fields_of(r, at);
        const bool takes_all =
            is_compound(above.trigger) &&
            value_count(km_value_field(above.trigger, "nodes"), KM_VALUE_ARRAY) == 0;
        if (is_own_body(above) || is_compound(above.collider) ||
            (sensor && (takes_all || r->compounds[r->node] == at)))
            return true;
    }
    return false;
}

// Whether an animation moves the current node or an ancestor.
static bool is_animated(const km_rig_reader *r) {
    uint32_t at = r->node;
    for (uint32_t depth = 0; at != KM_NONE && !r->animated[at] && depth < KM_SCENE_MAX_DEPTH;
         depth++)
        at = r->parents[at];
    return at != KM_NONE && r->animated[at];
}

// Gives a node the markup and the parts that its body extension translates to.
static void read_body(km_rig_reader *r, body_fields fields, km_rig_node *node) {
    const km_value *extension = fields.extension, *motion = fields.motion,
                   *collider = fields.collider, *trigger = fields.trigger,
                   *gravity = extension_of(&r->nodes->items[r->node], KM_OMI_GRAVITY);
    km_markup_builder body = {{km_value_string("collider", "none")}, 1};
    if (!km_value_field(extension, "type")) {
        km_rig_check_fields(r, extension, r->dialect.bodies,
                            r->dialect.khronos ? "motion collider trigger joint "
                                               : "motion collider trigger ");
    } else if (r->dialect.khronos || !km_rig_list(r, r->dialect.shapes, "shapes")) {
        km_rig_warn(r, KM_WARNING_UNSUPPORTED,
                    "%s is of an old form that cannot be read without %s; export the file again",
                    r->dialect.bodies, r->dialect.shapes);
        return;
    }
    if (!collider && !trigger && !is_own_body(fields))
        return;

    r->parts.count = 0;
    if (extension_of(&r->nodes->items[r->node], "EXT_mesh_gpu_instancing")) {
        km_rig_warn(r, KM_WARNING_COLLIDER_CHANGED,
                    "it has instances, so their collider is chosen from its mesh");
        body.count = 0;
        km_rig_read_material_and_filter(r, collider ? collider : trigger, &body);
    } else {
        km_rig_read_parts(r, collider, false);
        km_rig_read_parts(r, trigger, true);
    }
    km_markup_add(&body, km_value_number("sensor", trigger && !collider && !motion));
    if (motion)
        km_rig_read_motion(r, motion, &body);
    else if (!is_own_body(fields) && has_body_above(r, !collider))
        km_markup_add(&body, km_value_number("part", 1));
    else if (is_animated(r))
        km_markup_add(&body, km_value_string("type", "kinematic"));
    if (gravity && trigger && !collider && !motion) {
        km_rig_read_gravity_volume(r, gravity, &body);
        r->is_volume[r->node] = true;
    }
    node->physics = km_markup_finish(r, &body, extension);
    node->number = (uint32_t)clampd(
        km_rig_number(r, km_value_field(extension, "extras"), "instance", 0), 0, UINT32_MAX);

    const km_rig_part **parts =
        KM_ARENA_ALLOCATE(&r->rig->arena, const km_rig_part *, r->parts.count);
    for (node->part_count = 0; parts && node->part_count < r->parts.count; node->part_count++)
        parts[node->part_count] = r->parts.items[node->part_count];
    node->parts = parts;
}

// Reads every node's body and joint in one dialect.
static void read_dialect(km_rig_reader *r, km_dialect dialect) {
    // KHR's bodies took their present name before its shapes did.
    if (dialect.khronos && !extension_of(r->document, dialect.shapes))
        dialect.shapes = KM_OLD_KHR_SHAPES;
    r->dialect = dialect;
    r->node = KM_NONE;
    r->models =
        KM_ARENA_ALLOCATE(&r->rig->arena, const km_geometry *,
                          value_count(km_rig_list(r, dialect.shapes, "shapes"), KM_VALUE_ARRAY));
    km_rig_read_filters(r);
    for (r->node = 0; r->node < r->rig->node_count; r->node++)
        claim_triggers(r, fields_of(r, r->node).trigger);
    for (r->node = 0; r->node < r->rig->node_count && !r->rig->arena.failed; r->node++) {
        const body_fields fields = fields_of(r, r->node);
        const km_value *joint = dialect.khronos
                                    ? km_value_field(fields.extension, "joint")
                                    : extension_of(&r->nodes->items[r->node], dialect.joints);
        read_body(r, fields, &r->rig->nodes[r->node]);
        if (joint)
            km_rig_read_joint(r, joint, &r->rig->nodes[r->node]);
    }
}

// Warns of the current node's physics extensions that have had no effect.
static void warn_of_unread_extensions(km_rig_reader *r) {
    const km_value *extensions = km_value_field(&r->nodes->items[r->node], "extensions");
    for (uint32_t i = 0; i < value_count(extensions, KM_VALUE_OBJECT); i++) {
        const char *name = extensions->items[i].key;
        if (is_physics_extension(name) && !is_read_physics_extension(name))
            km_rig_warn(r, KM_WARNING_UNSUPPORTED, "%.100s is not supported, so it is ignored",
                        name);
    }
    if (km_value_field(extensions, KM_OMI_GRAVITY) && !r->is_volume[r->node])
        km_rig_warn(r, KM_WARNING_UNSUPPORTED,
                    KM_OMI_GRAVITY " needs a trigger with no motion or collider, so it is ignored");
}

static void find_animated_nodes(km_rig_reader *r) {
    const km_value *animations = km_value_field(r->document, "animations");
    for (uint32_t i = 0; i < value_count(animations, KM_VALUE_ARRAY); i++) {
        const km_value *channels = km_value_field(&animations->items[i], "channels");
        for (uint32_t k = 0; k < value_count(channels, KM_VALUE_ARRAY); k++) {
            const km_value *target = km_value_field(&channels->items[k], "target");
            double node = -1;
            km_value_to_number(km_value_field(target, "node"), &node);
            if (node >= 0 && node < r->rig->node_count && !field_is(target, "path", "weights"))
                r->animated[(uint32_t)node] = true;
        }
    }
}

static void read_nodes(km_rig_reader *r) {
    km_rig *rig = r->rig;
    rig->node_count = value_count(r->nodes, KM_VALUE_ARRAY);
    rig->nodes = KM_ARENA_ALLOCATE(&rig->arena, km_rig_node, rig->node_count);
    r->parents = KM_ARENA_ALLOCATE(&rig->arena, uint32_t, rig->node_count);
    r->visits = KM_ARENA_ALLOCATE(&rig->arena, uint32_t, rig->node_count);
    r->compounds = KM_ARENA_ALLOCATE(&rig->arena, uint32_t, rig->node_count);
    r->animated = KM_ARENA_ALLOCATE(&rig->arena, bool, rig->node_count);
    r->is_volume = KM_ARENA_ALLOCATE(&rig->arena, bool, rig->node_count);
    if (rig->arena.failed)
        return;
    memset(r->parents, 0xFF, rig->node_count * sizeof(uint32_t));
    memset(r->compounds, 0xFF, rig->node_count * sizeof(uint32_t));
    for (uint32_t parent = 0; parent < rig->node_count; parent++) {
        const km_value *children = km_value_field(&r->nodes->items[parent], "children");
        for (uint32_t i = 0; i < value_count(children, KM_VALUE_ARRAY); i++)
            if (children->items[i].number >= 0 && children->items[i].number < rig->node_count)
                r->parents[(uint32_t)children->items[i].number] = parent;
    }
    find_animated_nodes(r);
    for (size_t i = 0; i < KM_COUNT_OF(dialects); i++)
        read_dialect(r, dialects[i]);
    for (r->node = 0; r->node < rig->node_count; r->node++)
        warn_of_unread_extensions(r);
}

km_status km_rig_read(const km_value *document, const km_allocator *given, km_rig **rig,
                      km_error *error) {
    km_allocator allocator;
    KM_REQUIRE(document, "rig: document", error);
    KM_REQUIRE(rig, "rig: the place for the result", error);
    KM_TRY(km_choose_allocator(given, &allocator, error));
    km_rig_reader r = {.rig = KM_NEW(&allocator, km_rig),
                       .document = document,
                       .node = KM_NONE,
                       .nodes = km_value_field(document, "nodes")};
    if (!r.rig)
        return KM_NO_MEMORY(error, "rig");
    r.rig->arena.allocator = allocator;
    km_rig_read_world_gravity(&r);
    read_nodes(&r);
    km_free(&allocator, (void *)r.parts.items);
    if (r.rig->arena.failed || r.rig->warnings.lost) {
        km_rig_destroy(r.rig);
        return KM_NO_MEMORY(error, "rig");
    }
    *rig = r.rig;
    return KM_OK;
}

void km_rig_destroy(km_rig *rig) {
    if (!rig)
        return;
    const km_arena arena = rig->arena;
    km_warnings_free(&rig->warnings, &arena.allocator);
    km_free(&arena.allocator, rig);
    km_arena_free(arena);
}

const km_rig_node *km_rig_get_node(const km_rig *rig, uint32_t index) {
    return rig && index < rig->node_count ? &rig->nodes[index] : NULL;
}

bool km_rig_get_gravity(const km_rig *rig, km_vec3 *gravity) {
    if (rig && rig->has_gravity && gravity)
        *gravity = rig->gravity;
    return rig && rig->has_gravity;
}

const char *km_rig_get_warning(const km_rig *rig, uint32_t index) {
    return rig ? warning_text(&rig->warnings, index) : NULL;
}

km_warning_code km_rig_get_warning_code(const km_rig *rig, uint32_t index) {
    return rig ? warning_code(&rig->warnings, index) : KM_WARNING_NONE;
}

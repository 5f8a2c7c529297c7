// The engine's tuning constants, each with its unit and the reason for its value.
//
// Changing one may change results, and so the golden hashes. Limits on input are in check.h, and
// constants of a data layout or a file format stay beside that layout.
#ifndef KM_BASE_TUNING_H
#define KM_BASE_TUNING_H

// ---- Geometry and trees -------------------------------------------------------------------------

// Sorting, arenas, threads and prefetching

enum {
    // Keys. Insertion sort beats quicksort on short lists, but its time is quadratic.
    KM_INSERTION_SORT_LIMIT = 24,
    // A list is given to heapsort if a partition splits off no more than one in this many of its
    // keys, which keeps the worst case at n log n.
    KM_WORST_PARTITION = 64,
    // Bytes that an arena's new block has beyond the request. More means fewer allocations, and
    // more waste in a small arena.
    KM_ARENA_MIN_BLOCK = 1024,
    // A worker claims the remaining items of a range divided by this. Larger claims need fewer
    // atomic operations, and smaller ones leave more for idle workers to steal.
    KM_WORKER_CLAIM_DIVISOR = 4
};

// Items to prefetch together. WebAssembly prefetches by reading, and the reads of a burst wait
// together. Elsewhere a burst would only overflow the processor's queue.
#ifdef __wasm__
enum { KM_PREFETCH_BURST = 32 };
#else
enum { KM_PREFETCH_BURST = 1 };
#endif

// Matrices

// Sweeps of Jacobi's eigenvalue method, which converges quadratically.
enum { KM_JACOBI_SWEEPS = 6 };

// Fraction of the diagonal. An off-diagonal element below this is rounding, and is left alone.
#define KM_JACOBI_TOLERANCE 1e-14

// Metres from the origin. Beyond this, floats are a millimetre or more apart.
#define KM_FAR_FROM_ORIGIN 8192.0

// A transform's determinant over the product of its columns' lengths. Below this the transform
// flattens space, and has no meaningful rotation.
#define KM_SINGULAR_TRANSFORM_RATIO 1e-9

// Welding

// Fraction of a mesh's largest coordinate: a few roundings, so that generated seams close.
#define KM_WELD_TOLERANCE (4 * FLT_EPSILON)

// Metres. The lower bound keeps the grid's cells from vanishing, and the upper bound keeps the
// detail of a mesh that is far from its origin.
#define KM_WELD_MIN_TOLERANCE 1e-12f
#define KM_WELD_MAX_TOLERANCE 1e-4f

// Weld tolerances across a grid cell. In wider cells fewer vertices are near a wall, where they
// must search the next cell too, but each cell holds more vertices.
#define KM_WELD_CELL_SIZE 32.0

// Vertices that are worth handing to another thread while a mesh is built, and the most shards that
// welding deals them into. More shards serve more threads, and each reads memory more sparsely.
enum { KM_MESH_BUILD_GRAIN = 8192, KM_WELD_MAX_SHARDS = 16 };

// Active edges

// Cosine of 5°. An edge that bends by less is inactive, so that bodies slide over it without ghost
// collisions.
#define KM_ACTIVE_EDGE_COSINE 0.9961948f

// A little over the square of KM_ACTIVE_EDGE_COSINE, for an early test without square roots that
// accepts only edges that the full test would call flat.
#define KM_FLAT_EDGE_COSINE_SQ 0.9925

// 1 - cosine of the bend. Beyond this, within about 0.25° of a half turn, a neighbour lies back on
// the triangle and shields nothing.
#define KM_DOUBLED_BACK_BEND 1.99999f

// Triangles. Classifying an edge is quadratic in those that share it, so an edge with more is
// treated as a boundary.
enum { KM_MAX_EDGE_TRIANGLES = 32 };

// Building bounding volume hierarchies

enum {
    // Bins of the surface area heuristic (SAH): the minimum, plus one for every so many items, up
    // to the maximum. More bins find better splits and take longer to sweep.
    KM_SAH_MIN_BINS = 4,
    KM_SAH_ITEMS_PER_BIN = 16,
    KM_SAH_MAX_BINS = 16,
    // Items that are enough to choose a split by. Of n items, about the square root of n times this
    // are binned.
    KM_SAH_SAMPLE_SIZE = 96,
    // Levels. Deeper ranges are split in the middle, which bounds the depth whatever the input.
    KM_SAH_MAX_DEPTH = 24,
    // Triangles from which a tree takes long enough to build that threads are worth starting.
    KM_LARGE_TREE = 16384,
    // Triangles that a build in slices lists or builds over without a break.
    KM_TREE_JOB_PIECE = 2048,
    // Roughly what building over a triangle costs, in passes that list, split or copy it.
    KM_TREE_JOB_PASSES = 16
};

// Traversing bounding volume hierarchies

// Fraction of the coordinates' size by which boxes are padded in a slab test, so that no rounding
// loses a grazed box.
#define KM_SLAB_PADDING (16 * FLT_EPSILON)

// Factor on the distance at which a traversal enters a box, so that rounding errs on the near side.
#define KM_SLAB_ENTRY_SCALE (1 - 8 * FLT_EPSILON)

// Bytes to prefetch after a triangle cluster's first cache line: as many as most clusters take up.
enum { KM_CLUSTER_PREFETCH_BYTES = 512 };

// A triangle is culled by a sphere only if its squared distance is over the squared radius times
// the first of these, plus its longest edge squared times the second. Both allow for rounding.
#define KM_SPHERE_CULL_RADIUS_SQ_SCALE 1.01f
#define KM_SPHERE_CULL_EDGE_SQ_SCALE 1e-5f

// The square of a triangle's height over its longest edge. A thinner triangle is a sliver, whose
// plane is too inexact to cull by.
#define KM_SPHERE_CULL_SLIVER_RATIO_SQ 1e-6f

// Culling by a swept capsule allows for rounding by this fraction of the lengths involved, and by
// this many steps of a quantised box's width.
#define KM_CAPSULE_CULL_SLACK (16 * FLT_EPSILON)
#define KM_CAPSULE_CULL_BOX_PADDING 0.01f

// Sine of the tilt below which a cluster is culled by an upright plane. The rounding in a small
// triangle's normal would otherwise count over the capsule's whole height.
#define KM_CAPSULE_CULL_UPRIGHT_SINE 0.005f

// Dynamic trees and broad-phase proxies

// Factor on a box's old area when insertion measures its growth. A little under 1 favours the
// smaller of two boxes that both contain the new leaf.
#define KM_TREE_INSERT_AREA_BIAS 0.99f

// Two leaves are beside each other if the box round both has at most this many times the area of
// the smaller. Equal cubes with a cube's width between them come to 2.3.
#define KM_TREE_RUN_AREA_RATIO 4.0f

// A static tree with more leaves than the first would take milliseconds to rebuild, so each step
// rebuilds the second's worth of boxes on average, in treelets of the third. Larger treelets give
// a tighter tree, and less even steps.
enum { KM_TREE_MAX_WHOLE_REBUILD = 16384, KM_TREE_REFINE_WORK = 64, KM_TREELET_SIZE = 1024 };

// A dynamic tree is rebuilt after this many insertions and moves for each leaf, plus the minimum.
// Rebuilding sooner keeps boxes tighter, and spreads the rebuild's cost over fewer edits.
enum { KM_TREE_REBUILD_EDITS_PER_LEAF = 3, KM_TREE_REBUILD_MIN_EDITS = 16 };

// The margin of a moving proxy's fat box: a fraction of the shape's outer radius, and its limit in
// metres. A wider margin means fewer tree updates, and more pairs that do not touch.
#define KM_PROXY_MARGIN_FRACTION 0.1f
#define KM_PROXY_MAX_MARGIN 0.25f

// Steps of predicted displacement that a fat box covers, with the same trade as the margin.
#define KM_PROXY_PREDICTION_STEPS 2.0f

// Convex hulls

// Points differ only by rounding if they are closer than the first of these times their bounds'
// size, or the second times their largest coordinate. Faces are merged within this hull tolerance.
#define KM_HULL_SIZE_TOLERANCE 1e-5f
#define KM_HULL_COORDINATE_TOLERANCE (2 * FLT_EPSILON)

// Hull tolerances. Points that span less in some direction are flat in it: their hull's opposite
// faces would merge.
#define KM_HULL_MIN_EXTENT 8.0

// The thickness given to flat points: a fraction of their length, and its limit in metres. Thinner
// is closer to what is drawn, and thicker is easier to collide with.
#define KM_FLAT_HULL_THICKNESS_FRACTION 0.01
#define KM_FLAT_HULL_MAX_THICKNESS 0.01

// Fraction of its length. A box or cylinder round points that are thinner is thickened in the same
// way, since that much may be rounding.
#define KM_ENCLOSE_MIN_THICKNESS 1e-6

// Multiples of KM_HULL_MIN_EXTENT that flat points are thickened to at least, so that the result is
// well clear of being flat.
#define KM_FLAT_HULL_MIN_THICKNESS 4.0

enum {
    // Faces. Until Quickhull has more, it skips no point: at the knife edges of so coarse a hull, a
    // point just over a face's plane can be far outside.
    KM_QUICKHULL_COARSE_FACES = 48,
    // Multiples of a hull's vertex limit that its first pass may take, since some of those vertices
    // turn out to lie in faces and edges.
    KM_HULL_TRIAL_FACTOR = 4
};

// Enclosing points in a primitive

// Fraction of the radius by which a point may lie outside a minimal sphere when the search stops,
// and the iterations after which it stops anyway. The radius then grows to hold every point.
#define KM_MIN_SPHERE_TOLERANCE 1e-6
enum { KM_MIN_SPHERE_MAX_ITERATIONS = 64 };

// Sine of the angle below which a support point is in the span of the others, and gives no sphere.
#define KM_MIN_SPHERE_DEGENERATE_SINE 1e-9

enum {
    // Hull faces whose normals are tried as an axis, and edges of each that are tried for a box.
    // More find a tighter fit more often, and each costs a pass over the hull's vertices.
    KM_ENCLOSE_FACES_TRIED = 6,
    KM_ENCLOSE_EDGES_TRIED = 8,
    // Iterations of the ternary search for a cone's apex. Each leaves two thirds of the interval.
    KM_ENCLOSE_APEX_ITERATIONS = 24,
    // How far above the points that search looks, in multiples of their height.
    KM_ENCLOSE_APEX_RANGE = 3
};

// Fraction of a cone's size by which its apex may be off the axis through rounding.
#define KM_ENCLOSE_APEX_TOLERANCE 1e-4

// Volume ratio. A later candidate must be smaller by more than rounding, so ties go to the earlier.
#define KM_ENCLOSE_IMPROVEMENT 0.99999

// Cosine above which two candidate axes are the same, and the second is not tried.
#define KM_ENCLOSE_SAME_AXIS_COSINE (1 - 1e-11)

// Volume ratios. If the hull fills less than the first of the best primitive, an upright primitive
// is preferred up to the second. A box round a sphere gains a little by leaning into the sphere's
// faces, and nobody wants that.
#define KM_ENCLOSE_LOOSE_FILL 0.9
#define KM_ENCLOSE_UPRIGHT_PREFERENCE 1.05

// Convex decomposition

// Fractions of the mesh's size: the default tolerance on concavity, and the range that a caller's
// tolerance is clamped to. A finer tolerance takes more parts and more time.
#define KM_DECOMPOSE_DEFAULT_TOLERANCE 0.015f
#define KM_DECOMPOSE_MIN_TOLERANCE 0.001f
#define KM_DECOMPOSE_MAX_TOLERANCE 2.0f

enum {
    // Parts that a decomposition may have when the markup gives no limit. More follow the mesh more
    // closely, and cost more to collide.
    KM_DECOMPOSE_DEFAULT_PARTS = 32,
    // Multiples of the part limit. A mesh with up to the first many connected components starts
    // with one part for each. Cutting goes on to the second, to give merging a choice.
    KM_DECOMPOSE_COMPONENT_FACTOR = 2,
    KM_DECOMPOSE_CUT_FACTOR = 3,
    // Vertices of a part's hull, and of the quicker hulls that only rank cuts and merges by volume.
    KM_DECOMPOSE_HULL_VERTICES = 96,
    KM_DECOMPOSE_ROUGH_HULL_VERTICES = 32,
    // Triangles of a part on which cutting planes are tried, which bounds the cost of a trial.
    KM_DECOMPOSE_SAMPLE_TRIANGLES = 160,
    // Cutting planes tried along each axis, and in the part's largest faces. Each costs two hulls.
    KM_DECOMPOSE_AXIS_PLANES = 4,
    KM_DECOMPOSE_FACE_PLANES = 8,
    // Divisions of a hull triangle's side at most, when it is sampled for concavity. It is even.
    KM_DECOMPOSE_MAX_DIVISIONS = 8,
    // Doublings of the search radius for the nearest triangle, which only bounds the loop.
    KM_DECOMPOSE_MAX_SEARCH_DOUBLINGS = 64
};

// Fractions of the decomposition's tolerance, all small enough to leave most of it for concavity:
// the thickness given to a flat part, how far outside a part's hull a point may be left, and how
// near to a cutting plane a vertex counts as in it.
#define KM_DECOMPOSE_FLAT_THICKNESS (1.0f / 2)
#define KM_DECOMPOSE_HULL_SKIP_DISTANCE (1.0f / 16)
#define KM_DECOMPOSE_PLANE_THICKNESS (1.0f / 32)

// Fraction of the tolerance below which concavity is not measured, since it decides nothing.
#define KM_DECOMPOSE_MIN_CONCAVITY (1.0f / 2)

// A hull triangle's side gets two divisions for each length of this many times the concavity found
// so far, rounding up from a fifth. Denser samples miss less concavity and cost more.
#define KM_DECOMPOSE_SAMPLE_SPACING 8.0f
#define KM_DECOMPOSE_SAMPLE_ROUNDING 0.8f

// Cosines. A principal axis closer than the first to a coordinate axis would repeat its planes.
// Triangles in one plane whose normals are closer than the second count as one face.
#define KM_DECOMPOSE_SAME_AXIS_COSINE 0.99f
#define KM_DECOMPOSE_SAME_FACE_COSINE 0.999f

// A face is large if its area is over the sample's divided by this.
#define KM_DECOMPOSE_LARGE_FACE_DIVISOR 30.0f

// Weights, in a cut's cost, of the cube of the longer half's diagonal. No first cut of a ring or a
// cup saves any volume, but an even one across its length leads on to cuts that do. The plane of a
// large face inside the hull is usually right, and gets the lower weight.
#define KM_DECOMPOSE_BALANCE_WEIGHT 0.01
#define KM_DECOMPOSE_FACE_BALANCE_WEIGHT 0.002

// Factor. When the part limit forces merges, one may have this times the least concavity that any
// could have. Nearer 1 chooses better, and measures each pair more often.
#define KM_DECOMPOSE_MERGE_ALLOWANCE 1.2f

// ---- Collision ----------------------------------------------------------------------------------

// Shapes

// Square metres. However small a triangle is, a mesh drops it as having no normal when no component
// of its edges' cross product is more than this.
#define KM_MIN_TRIANGLE_AREA 1e-14f

// Weights on distance, against 1 for upwards, by which a block map chooses the face to push a
// buried point out through. Down costs much more, so that a floor gives things back on top.
#define KM_VOXEL_SIDEWAYS_EXIT_COST 1.25f
#define KM_VOXEL_DOWNWARD_EXIT_COST 8

// Lines in a full circle of a wireframe. More look rounder, and are more for the caller to draw.
enum { KM_OUTLINE_CIRCLE_SEGMENTS = 24 };

// The tolerances of a pair of shapes (km_tolerances)

// The speculative distance is the base in metres plus a fraction of the smaller shape's outer
// radius, up to the greater fraction, and within its limits in metres. More stops faster bodies
// before they overlap, but makes more contacts to solve, whose normals are further from the truth.
#define KM_SPECULATIVE_BASE 0.001f
#define KM_SPECULATIVE_FRACTION 0.05f
#define KM_MAX_SPECULATIVE_FRACTION 0.2f
#define KM_MIN_SPECULATIVE_DISTANCE 0.0001f
#define KM_MAX_SPECULATIVE_DISTANCE 0.02f

// The speculative distance over these gives the coplanar tolerance, which is 1 mm at most, and the
// search precision, which is 25 µm at most. A finer precision takes more iterations.
#define KM_COPLANAR_DIVISOR 20
#define KM_PRECISION_DIVISOR 800

// Fraction of the larger shape's outer radius. Neither of those two goes below this, which is the
// rounding error of that shape's coordinates.
#define KM_TOLERANCE_NOISE (4 * FLT_EPSILON)

// Distance and penetration depth

// Support points that one descent of the separation search may take. It bounds the cost on curved
// shapes, where the search converges without ever arriving.
enum { KM_SEARCH_MAX_ITERATIONS = 40 };

// Faces. A hull with no more than this is quicker to test face by face than to search.
enum { KM_FEW_HULL_FACES = 64 };

// Searches. When this many side by side have the same hull, one pass over its vertices for them all
// is quicker than one for each.
enum { KM_SHARED_HULL_LANES = 3 };

// Multiples of the precision. Beyond this distance the line between the closest points is a truer
// normal than any direction that the search tried; nearer, that line is too short to trust.
#define KM_SEARCH_WELL_APART 200

// Fraction of the speculative distance. An overlap deeper than this may be a local minimum, so the
// search starts again from the best face. Resting contacts are shallower, and skip that cost.
#define KM_SEARCH_RESTART_FRACTION 0.5f

// Cosine, 25°. A search that ends further from its guess was not following last step's normal, and
// starts again at any depth.
#define KM_SEARCH_GOOD_GUESS_COSINE 0.9f

// Squared sine. Two segments, or two edges of a simplex, at a smaller angle count as parallel,
// since their cross product is rounding error.
#define KM_PARALLEL_SINE_SQ 1e-12f

// Metres. Two closest points that are nearer than this give no direction, and a fallback is used.
#define KM_MIN_SEPARATION 1e-12f

// Fraction of two capsules' summed half lengths. Segments closer than this count as crossing, since
// the direction between their closest points is rounding error.
#define KM_CAPSULE_CROSSING_FRACTION 1e-5f

// Sine. Two box edges at a smaller angle give an axis of noise, and a face's axis covers them.
#define KM_BOX_EDGE_MIN_SINE 1e-3f

// Contact features and patches

// Cosine, about 45°. A triangle offers its face to directions this near its normal. Both faces fall
// away steeply from most directions that an edge pushes in, so those get the edge.
#define KM_TRIANGLE_FACE_COSINE 0.7f

// Cosine, a quarter of a degree. A contact normal this near a face's normal is that face's.
#define KM_ON_FACE_COSINE 0.99999f

// Cosine, 8°. Only a face this near a searched normal is worth the test of whether it can replace
// that normal.
#define KM_FACE_SNAP_COSINE 0.99f

// Fraction of the coplanar tolerance by which a face's normal may separate worse than another axis
// and still be chosen. It keeps a resting contact's normal from flickering.
#define KM_FACE_BIAS_FRACTION 0.5f

// Cosine with the contact normal. Below this a face is too steep to measure heights from.
#define KM_CLIP_MIN_COSINE 0.05f

// Cosine with the contact normal. A disc that lies this flat clips the other feature, so that its
// rim is cut as a true circle and not as the polygon of its samples.
#define KM_CLIP_DISC_COSINE 0.9f

// Fraction of the coplanar tolerance by which a clipping face is widened, so that rounding does not
// lose a point on its border.
#define KM_CLIP_SLACK_FRACTION 0.25f

// Fraction of a segment's length. Another segment whose shadow on it is shorter than this crosses
// it, and does not lie along it.
#define KM_CLIP_MIN_SHADOW 1e-4f

// Multiples of the coplanar tolerance. A patch's points must spread at least this far in each
// direction, or the extra points are not worth solving.
#define KM_PATCH_MIN_SPREAD 2

// Multiples of the coplanar tolerance, added to each point's gap when a patch's points are chosen.
// Less gathers the points round the deepest, and more lets one that bears the load be dropped.
#define KM_PATCH_LEAST_GAP 1.5f

// Rolling contact

// Radians in half a step. A contact point's path under a faster rotation is no longer a line.
#define KM_MAX_ROLL_ADVANCE 0.5f

// Cosine, 45°. A rim's lowest point that moves further round it in half a step belongs to a cap
// that is falling flat, and the cap's other points take over.
#define KM_RIM_ADVANCE_COSINE 0.7f

// Sine. A contact point this near the lowest line of a cylinder or cone is on it, and rolls.
#define KM_RIM_POINT_SINE 0.02f

// Contacts with triangles

// A triangle keeps the side that a shape touched last step if its normal is within this cosine of
// that face's, and its plane within this fraction of the shape's inner radius. Wider limits would
// hold the side of an unrelated triangle, and narrower ones let a crushed body through.
#define KM_HELD_SIDE_COSINE 0.9f
#define KM_HELD_SIDE_FRACTION 0.5f

// Cosine. An inactive edge's contact may borrow the face's normal only when it is this near. Any
// further, and a neighbouring triangle is always nearer.
#define KM_BORROWED_NORMAL_COSINE 0.9f

// Sine. A normal this near the triangle's plane does not say which side the shape is on.
#define KM_SIDE_MIN_SINE 0.02f

// Cosine. A normal this near that of the triangle's far face is that face's, and no edge's.
#define KM_FAR_FACE_COSINE 0.9999f

// Sine, by which the wedge of normals that an active edge may push along is widened on each side.
// It covers the error of a searched normal, and of storing the edge's angle in a byte.
#define KM_EDGE_WEDGE_SLACK 0.01f

// Cosine, within a float's rounding of 1. A sphere just past an edge keeps the face's normal.
#define KM_SPHERE_ON_FACE_COSINE 0.9999999f

// Fraction of the speculative distance. A face contact that is shallower than this is taken without
// a search, which most contacts are.
#define KM_SHALLOW_CONTACT_FRACTION 0.25f

// Cosines beyond which one contact may be a ghost of another. A face within 5° of a face is more
// support. An edge beside a face is a ghost at the slightest tilt, which a fast ball feels as a
// bump.
#define KM_GHOST_COSINE 0.996f
#define KM_GHOST_EDGE_COSINE 0.9999998f

// Contacts of one collider against which each of its manifolds is tested for being a ghost. If it
// has more, these are spread evenly among them, and the manifold's neighbours are tested too.
enum { KM_SEAM_SAMPLES = 32 };

// Cosine. Normals within a quarter of a degree are solved as one patch. Any more, and the four
// points that are kept of a gentle ridge are its ends and not the crest that bears the load.
#define KM_MERGE_COSINE 0.99999f

// Shape casts and overlaps

// A query's tolerance, within which an overlap is only a touch, is its shape's outer radius over
// the divisor, kept between the two limits in metres. It is what lets a shape slide over a seam.
#define KM_QUERY_TOLERANCE_DIVISOR 100
#define KM_MIN_QUERY_TOLERANCE 1e-9
#define KM_QUERY_TOLERANCE 2e-4

// Multiples of the search precision. A gap that was searched for has at least this tolerance, so
// that the search's error is not taken for an overlap.
#define KM_QUERY_SEARCH_TOLERANCE 8

// Metres. A query point that is nearer than the first to a triangle, or buried less than the second
// in a field, takes the triangle's normal: its direction from the closest point is rounding error.
#define KM_GAP_MIN_DISTANCE 1e-10
#define KM_BURIED_MIN_DEPTH 1e-9

// Squared sine. As KM_PARALLEL_SINE_SQ, for a capsule and a triangle's edge in doubles.
#define KM_GAP_PARALLEL_SINE_SQ 1e-12

// Cosine (60°). If a triangle's normal is nearer to a capsule's axis, the capsule's end is tried
// first. That is wasted on steeper triangles, which are often closest to its side.
#define KM_GAP_END_FIRST_COSINE 0.5

// Newton steps of a shape cast. The gap is convex, so few are needed; running out counts as a hit.
enum { KM_CAST_MAX_ITERATIONS = 32 };

// Fractions of the gap's tolerance. A cast hits when it is the first of these deep, where a graze
// cannot get to, and also the second deeper than it started. Each step aims the third beyond that
// depth, so that the iteration arrives instead of creeping up.
#define KM_CAST_DEPTH_FRACTION 0.75
#define KM_CAST_DEEPER_FRACTION 0.0625
#define KM_CAST_OVERSHOOT_FRACTION 0.125

// Cosine. A cast backs up to the surface as if it closed at least this fast, which bounds how far
// back a glancing hit goes.
#define KM_CAST_MIN_CLOSING 1e-3

// Time of impact

// Steps of conservative advancement towards one goal. Running out reports an early, and so safe,
// impact.
enum { KM_TOI_MAX_ITERATIONS = 48 };

// Straight spans that a sweep is cut into at most, and the fraction of the hit depth by which a
// path may stray from one. Only a shape that turns several times in a step needs more.
enum { KM_TOI_MAX_SPANS = 32 };
#define KM_TOI_SAG_FRACTION 0.5f

// Fractions of the hit depth. A shape that starts deep must sink further by the first to count as a
// hit. That goal is met to within the second; finer takes more steps.
#define KM_TOI_DEEPER_FRACTION 0.35f
#define KM_TOI_DEPTH_TOLERANCE 0.25f
// Fraction of the hit depth to within which gaps are searched for.
#define KM_TOI_PRECISION_FRACTION 0.0625f

// A shape's centre is stopped at the lesser of two distances from the target: the first fraction of
// its distance at the start, and the second of its inner radius. So it cannot creep through. That
// goal is met to within the third fraction of it, which is less than the first leaves.
#define KM_TOI_CENTER_CLEARANCE_FRACTION 0.98f
#define KM_TOI_CENTER_RADIUS_FRACTION 0.5f
#define KM_TOI_CENTER_TOLERANCE (1.0f / 128)

// ---- Dynamics -----------------------------------------------------------------------------------

// Contact softness. Frequencies are fractions of the substep rate.

// Substeps in a step. The stiffness that is stable goes as the square of their number.
enum { KM_SUBSTEPS = 8 };
// A contact's spring, as a fraction of m / h², which is the spring that warm starting itself makes.
// It is 46 Hz at the default step. At 0.45 a tall pyramid never stops ringing.
#define KM_CONTACT_STIFFNESS 0.356f
// Substeps over which a contact's impulse follows its spring. That lag must be shorter than the
// spring's lead, which is this over the stiffness, and the difference is what damps a stack.
#define KM_CONTACT_MEMORY 12.0f
// m/s at which an overlap opens at most, so that bodies that start inside each other do not fly.
#define KM_MAX_DEPENETRATION_SPEED 2.0f
// The fraction of a manifold's compression that its preload makes up. At 1 it would not settle.
#define KM_PRELOAD_FRACTION 0.8f
// Seconds in which the preload follows the load: long beside an impact, which it must not stiffen.
#define KM_PRELOAD_TIME 0.6f
// The fraction by which a load may change with no change of preload. Without it tall stacks sway.
#define KM_PRELOAD_DEAD_BAND 0.2f
// The most preload, in metres and as a fraction of the manifold's width. It keeps a loaded point
// within the speculative distance.
#define KM_MAX_PRELOAD 0.01f
#define KM_MAX_PRELOAD_FRACTION 0.02f

// Substeps for each island.

// The fraction of a body's outer radius that a sudden, steady load may compress its contacts by.
#define KM_COMPRESSION_FRACTION 0.006f
// The same for its inner radius, which is less for a chip: a stack of those sinks by half of this.
#define KM_THIN_COMPRESSION_FRACTION 0.03f
// The same two fractions for a jointed body, which is in no stack where the compressions would add
// up.
#define KM_LIMB_COMPRESSION_FRACTION 0.02f
#define KM_THIN_LIMB_COMPRESSION_FRACTION 0.07f

// No unit. An island's need is dire if it asks for this many times the substeps that it has. Its
// bodies would then sink by a third of their inner radius, and soon be projected out in every step.
#define KM_DIRE_SHORTFALL 2.5f

// The fraction of a light body's inner radius that a heavy one may drive into it in an impact.
#define KM_IMPACT_DEPTH_FRACTION 0.25f
// The fraction of that radius in a step from which the heavy one's approach is a blow.
#define KM_STRIKE_FRACTION 0.025f
// The mass ratio below which the usual contact stops one body against another without a rebound.
#define KM_HEAVY_RATIO 3.9f
// No unit. A body's demand falls only while it is this many times its need, so it can hold steady.
#define KM_SUBSTEP_HYSTERESIS 1.5f
// Seconds in which a demand falls by a factor of e: longer than a load takes to settle again.
#define KM_SUBSTEP_DECAY_TIME 0.5f
// No unit. A force at the end of a step that is more than this times the step's mean is a blow.
#define KM_MAX_LOAD_RISE 2.0f
// The stiffness of contacts outside the usual group, as KM_CONTACT_STIFFNESS. It is lower, so that
// they can be damped critically.
#define KM_LOADED_STIFFNESS 0.25f
// No unit: the root of the mass ratio over those contacts' memory. 2 is critical damping.
#define KM_LOADED_DAMPING 2.0f
// m/s at which their overlaps open at most. A heavy body keeps this speed, as no one pass can stop
// it.
#define KM_LOADED_DEPENETRATION_SPEED 0.05f
enum {
    // Substeps of memory at least. With fewer, a contact would stop too little of a blow at once.
    KM_MIN_LOADED_MEMORY = 4,
    // Relax passes for an island that is being struck. Each takes back only the share of a rebound
    // that the light body's mass can carry.
    KM_STRUCK_RELAX_PASSES = 8,
    // Substeps for an island with a predicted impact. One late in the step has few left to converge
    // in, and would otherwise depend on their number.
    KM_IMPACT_SUBSTEPS = 24,
    // Substeps at most: four thousand times the usual stiffness.
    KM_MAX_SUBSTEPS = 512,
    // An island's extra substeps times its ends of manifolds, at most: under a millisecond's work.
    KM_SUBSTEP_BUDGET = 8192,
    // The same when the need is dire. A stack that collapses into itself costs more, and never
    // sleeps.
    KM_DIRE_SUBSTEP_BUDGET = 65536,
    // The ends of manifolds that a joint counts as: a lone island's joints fill few lanes.
    KM_JOINT_COST = 140,
    // The same when the need is urgent or dire.
    KM_URGENT_JOINT_COST = 8
};

// Spin.

// Radians in a step beyond which a body on contacts follows Euler's equations in every substep. The
// error of doing so once a step goes as the square of this.
#define KM_SPINNER_ANGLE 0.25f
// Radians that such a body may rotate in a substep, so that a top's nutation is resolved.
#define KM_MAX_SUBSTEP_ANGLE 0.2f
// Radians by which its rows are advanced at most. A faster swing is a tumble, not a
// precession.
#define KM_MAX_SWING 0.05f
// Two principal moments that differ by this fraction of their sum are no longer a symmetry at all.
#define KM_SYMMETRY_TOLERANCE 0.1f

// Contact solving.

// Radians. A point that is lifted by this tilt across its manifold has no share in the friction.
#define KM_FRICTION_TILT 0.01f
// Widths of a manifold in a step, at the usual substep. Its points are iterated until no speed
// changes by more.
#define KM_BLOCK_TOLERANCE 0.0015f
// The same for a bounce, as a fraction of its speed. More would throw a flat landing spinning.
#define KM_IMPACT_TOLERANCE 0.002f
// Iterations over a manifold's points at most, which bounds the cost of a crash.
enum { KM_MAX_BLOCK_ITERATIONS = 16 };
// Sweeps of bounces in a substep at most, which bounds their cost in a crowd of bouncy bodies.
enum { KM_MAX_IMPACT_SWEEPS = 16 };
// The height of the least bounce, as a fraction of the smaller body's radius of gyration.
#define KM_LEAST_HOP_FRACTION 0.025f
// m/s above which anything bounces, however large it is.
#define KM_RESTITUTION_THRESHOLD 0.3f
// m/s below which nothing bounces, even where nothing pulls: above the solver's own noise.
#define KM_MIN_RESTITUTION_THRESHOLD 0.005f
// m/s of sliding below which static friction applies: above a resting contact's jitter.
#define KM_STATIC_FRICTION_SPEED 0.01f
// The cosine between two normals above which they are one contact's, for warm starting and CCD.
#define KM_SAME_NORMAL_COSINE 0.9f
// Metres that a contact must open before its end event, so that jitter gives no events.
#define KM_CONTACT_END_DISTANCE 0.005f

// Contact recycling, as fractions of the pair's speculative distance that it may move.

// For a pair that is apart: the least, so that one at the edge of contact is not always collided.
#define KM_RECYCLE_APART 0.25f
// For a pair in contact: half, so that no new point can reach the surface unseen.
#define KM_RECYCLE_TOUCHING 0.5f
// For a rolling shape, whose point must keep up with it: a stale point drives a wobble.
#define KM_RECYCLE_ROLLING 0.015625f
// For a face that lies flat on a convex shape, which has no further point to find.
#define KM_RECYCLE_FLAT 1.5f
// No unit. Turning counts this much more than shifting for a pair in contact, as it tilts the
// normal.
#define KM_RECYCLE_TURNING 1.6f
// Against triangles, a pair at rest keeps this fraction of its speculative distance.
#define KM_LEAST_SURFACE_MARGIN 0.3f
// A pair that is apart measures its gap to triangles for this many steps of its travel, but no
// further than this fraction of its outer radius, which bounds the triangles that it visits.
#define KM_LOOKOUT_STEPS 3.0f
#define KM_MAX_LOOKOUT 1.0f
// Metres in a step that stale lever arms may make a turning pair seem to slip.
#define KM_MAX_FALSE_SLIP 1e-6f

// Joints.

// Compliance as a fraction of a row's inverse mass, which keeps redundant rows solvable. It is a
// hundred times the rounding error of that mass.
#define KM_JOINT_COMPLIANCE 1e-5f
// The same for a weld in a tree, whose rows are independent. A beam sags in proportion to it.
#define KM_WELD_COMPLIANCE 2e-6f
// The fraction of its error that an equality row closes in a substep: the Baumgarte factor.
#define KM_JOINT_BAUMGARTE 0.4f
// Radians, or a fraction of its larger body's radius, by which a joint's error closes in a step at
// most, so that a torn joint does not explode. A gap may always close at the second, in m/s, or a
// small body that is teleported would crawl back.
#define KM_MAX_JOINT_CORRECTION (1.0f / 6)
#define KM_MIN_JOINT_CORRECTION_SPEED 10.0f

// Radians, or a fraction of its larger body's radius. A joint that a step would leave further open
// than this, and than it was, is projected shut.
#define KM_JOINT_TOLERANCE 0.04f
// Newton steps of that projection, at most.
enum { KM_MAX_JOINT_PROJECTIONS = 32 };
// Radians that a jointed body may turn in a substep before it asks for more. Its joints open by
// about the square of this, times their lever arms.
#define KM_MAX_JOINTED_SUBSTEP_ANGLE 0.15f
// Of joints that close loops, and bump stops, as a fraction of the substep rate. At 0.16 the long
// waves of a net grow.
#define KM_JOINT_FREQUENCY 0.125f
// No unit. Overdamped, so that closing their error does not overshoot.
#define KM_JOINT_DAMPING_RATIO 3.0f
// Iterations of conjugate gradients on an island's loops. Rounding makes an exact solve take up to
// twice as many as the loops have rows. An island that would need more gets half of this at most,
// and no more than the budget over its joints, so a large net gets none.
enum { KM_EXACT_LOOP_ITERATIONS = 32, KM_LOOP_BUDGET = 1024 };

// The fraction of its squared residual at which that solve stops.
#define KM_LOOP_CONVERGENCE 1e-5f

// Times that a tree is solved in a pass, at most. One that is still unsettled goes on in the next.
enum { KM_MAX_JOINT_ITERATIONS = 4 };
// Gauss-Seidel sweeps over a node's limits and motors, to guess which are active.
enum { KM_ACTIVE_SET_SWEEPS = 2 };
// Radians in a step, or a fraction of its larger body's radius, by which a limit or a motor may be
// wrong without its tree being solved again.
#define KM_ACTIVE_SET_TOLERANCE (1.0f / 120)

// A body's mass and inertia are kept at this times h² K or more. A chain is stable from 0.25.
#define KM_GEOMETRIC_STIFFNESS_MARGIN 1.0f
// The factor by which tension may pass what was allowed for, before its tree is solved again.
#define KM_TENSION_RISE 2.0f
// h² K over the inertia, up to which such a rise can wait for the next substep. From 4 a zigzag
// grows, but not far in one substep.
#define KM_BEARABLE_TENSION 12.0f
// The fraction of a body's spin that its added inertia keeps, which damps a zigzag in a step.
#define KM_ADDED_INERTIA_SPEED 0.8f
// Metres. A shorter distance has the geometric stiffness of this one, since that of zero is
// infinite.
#define KM_MIN_ROPE_LENGTH 1e-3f

// Wheels.

// The cosine between the ground's normal and the suspension, below which the ground is a wall.
#define KM_WHEEL_MIN_NORMAL_COSINE 0.25f
// Radii by which a tyre must meet the ground before its ray does, to count in its place.
#define KM_WHEEL_TYRE_LEAD 0.005f
// A wheel's mass as a fraction of what it carries, which sets how fast it spins up in the air.
#define KM_WHEEL_MASS_FRACTION 0.04f
// rad/s at most, so that a driven wheel in the air does not spin up without end.
#define KM_WHEEL_MAX_SPIN 300.0f
// m/s at which a bump stop pushes at most, so that kerbs do not launch.
#define KM_BUMP_STOP_SPEED 1.0f
// Steps between a sleeping vehicle's rays at the ground, which trades their cost against delay.
enum { KM_WHEEL_SLEEP_CHECK_STEPS = 8 };
// Metres that the ground under a sleeping wheel must move to wake it: above the ray's rounding.
#define KM_WHEEL_WAKE_DISTANCE 0.002f

// Crowding. A world may have a fixed number of pairs and of contacts, and more for each collider.
// A dense pile needs under a quarter of its share, so only a heap of bodies in one place passes it.
enum {
    KM_PAIR_ALLOWANCE = 1000000,
    KM_PAIRS_PER_MOVING_COLLIDER = 128,
    KM_PAIRS_PER_STATIC_COLLIDER = 8,
    KM_CONTACT_ALLOWANCE = 100000,
    KM_CONTACTS_PER_MOVING_COLLIDER = 32,
    KM_CONTACTS_PER_STATIC_COLLIDER = 2
};

// Bodies and sleep.

// Colliders on one body beyond which an edit updates its mass from running sums. Up to this many
// are quicker to sum again.
enum { KM_LARGE_COMPOUND = 32 };

// The least principal moment over the greatest. The solver divides by it, and a needle's is near 0.
#define KM_MIN_INERTIA_RATIO 1e-6f

// The three speeds below are in m/s for a body of radius 1 m. They go as the root of the radius, as
// the speeds of anything that falls or swings do.

// No point of a resting body is faster than this, unless it only trembles.
#define KM_SLEEP_SPEED 0.05f

// A supported or damped body has stopped if it is slower than the first, which is the solver's
// noise, or steady and slower than the second.
#define KM_NOISE_SPEED 5e-5f
#define KM_STOP_SPEED 3e-4f

// Seconds. A body is steady unless it speeds up, or slows by a factor of e in less than this.
// For a creep it grows as the root of a radius above 1 m, as a swing's period does.
#define KM_STEADY_TIME 0.67f

// Radii a second that a steady body may also have, if its island is in debt.
#define KM_CREEP_RATE 4e-3f

// The fraction of KM_SLEEP_SPEED at which a stroke undoes a finished timer, so that an island does
// not sleep just as one of its bodies sets off.
#define KM_STIRRING_PACE 0.2f

// The fraction of such a stroke that must lead away from where the body was. Half of a swing's
// does.
#define KM_SETTING_OFF_FRACTION 0.75f

// The fraction of its radius that a resting body may move in one stroke, too little to be missed.
#define KM_SLEEP_STROKE_FRACTION 0.04f

// The same for a stroke that is shorter than a step's fall, which only a tiny body's can be.
#define KM_TREMOR_FRACTION 0.12f

// The fraction of its radius that a resting body's strokes may carry it in the time to sleep.
#define KM_SLEEP_DRIFT_FRACTION 0.015f
// Metres, the radius that is taken for a body with no colliders: about that of its 1 kg ball.
#define KM_BARE_BODY_RADIUS 0.35f
// Seconds that a whole island must rest to sleep: longer than the pause at the top of a swing.
#define KM_TIME_TO_SLEEP 0.5f

// Seconds at the end of that time which count only while a body has stopped, or else the times that
// it must turn back. One turn, as after a bump, may start a long stroke.
#define KM_PAUSE_TIME 0.1f
#define KM_REVERSALS_TO_SLEEP 1.9f

// Seconds at most that a slow stroke adds to the time to sleep, for a body that does not stop.
#define KM_MAX_SWING_WAIT 2.0f

// Passivity and rattles.

// The most credit: this fraction of an island's kinetic energy, and of the work of lifting each of
// its bodies by its radius. It is more than contacts at rest hold.
#define KM_MAX_ENERGY_CREDIT 0.02f

// The most debt, as the lesser of two lifts: a fraction of the radius, and one of g Δt². More would
// be seen as drag on whatever next moves the island.
#define KM_MAX_ENERGY_DEBT 0.01f
#define KM_MAX_DEBT_FALL 0.2f

// Seconds in which a credit and a debt fade by a factor of e. The first outlasts a preload's rise.
#define KM_ENERGY_CREDIT_TIME 1.0f
#define KM_ENERGY_DEBT_TIME 10.0f

// The fraction of its kinetic energy that an island in debt pays in a step. It keeps some speed, so
// that it is not taken to be at rest.
#define KM_ENERGY_PAYMENT 0.7f

// Fractions of kinetic energy or of a length, and of a spring's work, by which those may be wrongly
// measured.
#define KM_ENERGY_ROUNDING 1e-6f
#define KM_SPRING_WORK_ERROR 0.01f

// Steps' worth of travel up to which a stroke may be part of a rattle.
#define KM_RATTLE_STEPS 2.1f

// Radians that a limb may turn in a step of a rattle. A part of a longer arc would open its joints.
#define KM_MAX_RATTLE_TURN 0.4f

// The fraction of a rattle's step that is taken. It converges on an overshoot of up to five times.
#define KM_RATTLE_RELAXATION 0.3f

// Continuous collision.

// Metres by which every proxy's box is padded: its half of the greatest speculative distance.
#define KM_PROXY_PADDING (KM_MAX_SPECULATIVE_DISTANCE / 2)
// A fat box is made afresh when it is this many times wider than its shape's radius and travel
// together. A new one is always under four times.
#define KM_PROXY_MAX_OVERSIZE 6

// A pair's sliding depth, to which it may sink unforeseen, is the lesser of these fractions of its
// speculative distance and of its thinner dynamic shape's inner radius. Less sweeps more pairs.
#define KM_CCD_SPECULATIVE_FRACTION 0.5f
#define KM_CCD_SLIDING_RADIUS_FRACTION 0.1f

// The fraction of that inner radius by which a body must be sunk, or stray from its predicted
// motion, to be swept again after the solver.
#define KM_CCD_RADIUS_FRACTION 0.25f
// Fractions of that inner radius by which a pair may always sink: two dynamic shapes that are
// apart, two that the solver has a contact for, and a round shape that rolls on a fixed one.
// Otherwise most pairs of a large, flowing pile would be swept.
#define KM_CCD_DYNAMIC_RADIUS_FRACTION 0.1f
#define KM_CCD_JOSTLING_RADIUS_FRACTION 0.4f
#define KM_CCD_ROLLING_RADIUS_FRACTION 0.15f
// Fraction of the speculative distance. A convex pair this near already has the normal that it will
// meet along, to within a degree.
#define KM_CCD_TOUCHING_FRACTION 0.25f
// Fraction of its outer radius. A pair that turns by more than this in a step is spinning.
#define KM_CCD_SPINNING_RADIUS_FRACTION 0.4f
// Radians. A convex pair whose normal could turn by more than this in a step is swept too.
#define KM_CCD_NORMAL_ERROR 0.05f
// Multiples of a pair's travel within which a fast patch keeps its points. The far end of a rod
// that lands on one end comes down up to twice as fast as it fell.
#define KM_CCD_REACH 2.0f

// Fraction of its inner radius that a body may always sink without a late impact, so that a large
// one's ordinary sag is left to the solver.
#define KM_CCD_LATE_RADIUS_FRACTION 0.04f
// Fraction of the thinner inner radius to which a pair may be pressed before it has a late impact.
#define KM_CCD_PRESSED_RADIUS_FRACTION 0.5f
// Rounds of late impacts in a step, and so the most that one body can have. It bounds the cost of a
// body that is wedged.
enum { KM_CCD_MAX_ROUNDS = 22 };
// The first rounds, in which impacts use the bodies' true masses. A ricochet is over in fewer.
enum { KM_CCD_TRUE_MASS_ROUNDS = 8 };

// The last rounds, in which a body stops at its impact and waits for the next step's solver.
enum { KM_CCD_STOPPING_ROUNDS = 6 };
// Fraction of the step. A later impact is taken to be then, which leaves time to open its overlap.
#define KM_CCD_LATEST_IMPACT 0.999f
// Fraction of the step. A jointed island whose joints are open even then keeps the shape that it
// started the step with.
#define KM_CCD_EARLIEST_REWIND 0.02f
// Substeps that a jointed island asks for at least, once it has had to be moved as one.
enum { KM_CCD_MISSED_SUBSTEPS = 64 };

// Passes over a late impact's points: enough for a box that lands flat to leave without spinning.
enum { KM_CCD_IMPULSE_ITERATIONS = 12 };

// Projecting deep overlaps out.

// A shape is sunk beyond the greater of these fractions of its inner and outer radii. The first is
// deeper than a late impact leaves it, and the second leaves a thin plate's sag to the solver.
#define KM_SUNKEN_INNER_FRACTION 0.7f
#define KM_SUNKEN_OUTER_FRACTION 0.01f
// The fraction of that depth by which a projection aims short of it, so that it arrives.
#define KM_PROJECTION_MARGIN 0.3f
// Multiples of that depth up to which a limb's impact is left to projection. Each takes a pass.
#define KM_PROJECTION_REACH 12.0f
// Cosine (75°). A pair whose normal has turned further since it met may have passed through.
#define KM_SAME_SIDE_COSINE 0.25f
enum {
    // Passes over a cluster at most, and Gauss-Seidel sweeps in each: enough for a ragdoll.
    KM_PROJECTION_MAX_PASSES = 64,
    KM_PROJECTION_ITERATIONS = 16,
    // Passes at most if only joints are left to shut, which is sure to succeed but may be slow.
    KM_PROJECTION_MAX_SHUTTING_PASSES = 256,
    // A cluster's bodies and rows, and the colliders near one of its own, at most. They bound the
    // cost of a heap that is made in one place.
    KM_PROJECTION_MAX_BODIES = 32,
    KM_PROJECTION_MAX_ROWS = 384,
    KM_PROJECTION_MAX_NEIGHBORS = 64
};

// Threads in a step. A grain is the number of items that are worth handing to another thread.

// With fewer awake bodies than this, a step is over before another thread could wake.
enum { KM_MIN_PARALLEL_BODIES = 100 };
enum {
    KM_GRAIN_COLLISION = 32,    // tree queries, contacts to collide, or bodies to sweep
    KM_GRAIN_LOAD_BODIES = 128, // bodies copied into the solver
    KM_GRAIN_MOVE_BODIES = 64,  // bodies integrated, with their proxies
    KM_GRAIN_SUBSTEP = 512,     // bodies moved through a substep, which is a few additions each
    KM_GRAIN_PREPARE = 8,       // batches of contacts to prepare
    KM_GRAIN_CONTACTS = 16,     // batches of contacts to solve
    KM_GRAIN_CONSTRAINTS = 4,   // batches of wheels to solve
    KM_GRAIN_PACKETS = 1,       // packets of jointed islands
    KM_GRAIN_EVENTS = 256       // contacts to test for events
};
// Regions, sized in ends of manifolds and bodies. Islands are gathered into one up to the first,
// whose rows then fit a core's cache. An island over the second is shared between threads.
enum { KM_REGION_SIZE = 1024, KM_MAX_SMALL_REGION = 3072 };
// Batches of contacts beyond which their rows outgrow the caches, and prefetching pays.
enum { KM_CACHED_BATCHES = 3000 };

// Fluids and one-way platforms

// A round shape that a fluid's surface cuts has this many segments round its axis, and a round end
// has this many bands.
#define KM_SUBMERSION_SEGMENTS 16
#define KM_SUBMERSION_CAP_BANDS 4
// Radii of a collider: the least distance from a fluid's surface at which its inside is tested.
#define KM_FLUID_SOUNDING_CLEARANCE 0.02f
// The drag coefficient of a blunt body, on its silhouette.
#define KM_FLUID_DRAG 0.8f
// Drag in proportion to speed, which brings things to rest: the displaced fluid's momentum times
// this times √(gravity / radius).
#define KM_FLUID_VISCOUS_DRAG 0.2f
// Drag on spin: the displaced fluid's angular momentum times this times the spin.
#define KM_FLUID_SPIN_DRAG 0.25f
// The damping ratio of bobbing that stands for the waves that a floating body makes. With the
// viscous drag, it lengthens the period by about 1%.
#define KM_FLUID_WAVE_DAMPING 0.08f
// A body is stepped with at least this many times the inertia that its fluid's damping and
// stiffness need to be stable. Each of its six coordinates is tested alone, so this covers their
// coupling.
#define KM_FLUID_INERTIA_MARGIN 2
// A one-way platform holds only a contact whose normal is within this cosine (60°) of its top.
#define KM_ONE_WAY_COSINE 0.5f

// ---- Scenes and levels --------------------------------------------------------------------------

// Recognising a mesh as a primitive

// Fraction of the radius that a mesh may be off a round shape and still count as one. A cylinder of
// 16 sides passes and one of 15 does not. The manual and the explanations quote it as 2%.
#define KM_FIT_TOLERANCE 0.02f

// A box has no radius, so its smallest and largest half extents, each over its divisor, add up to
// the length that KM_FIT_TOLERANCE is a fraction of. Larger divisors accept less of a bevel.
enum { KM_FIT_BOX_SMALLEST_DIVISOR = 20, KM_FIT_BOX_LARGEST_DIVISOR = 200 };

// Fractions of a box's or a round shape's volume that the hull must fill before the surface is
// measured against that shape. Higher values skip more of the costly measuring.
#define KM_FIT_MIN_BOX_FILL 0.99
#define KM_FIT_MIN_ROUND_FILL 0.7

// Fraction of its hull's volume that a closed mesh must fill for any primitive to be tried.
#define KM_FIT_MIN_HULL_FILL 0.9

// Ratio of two principal moments of inertia. A round shape has two that are equal, so a hull with
// no pair above this is spared the search for a pose.
#define KM_FIT_MIN_MOMENT_RATIO 0.9f

// A mesh is explained as nearly round if it fills this fraction of the shape's volume, and is off
// by less than this fraction of its radius. They change only the explanation, never the collider.
#define KM_FIT_NEAR_MISS_FILL 0.75f
#define KM_FIT_NEAR_MISS_ERROR 0.15f

// Fractions of a box's or a round shape's volume that a mesh marked `exact` must fill to keep that
// shape. A model of a round shape has flat sides, and holds up to 2% less.
#define KM_FIT_EXACT_BOX_FILL 0.995
#define KM_FIT_EXACT_ROUND_FILL 0.97

// Rounds of the ternary search for a triangle's deepest point. Each keeps two thirds of the range,
// and the cost is quadratic in their number.
enum { KM_FIT_SEARCH_ROUNDS = 12 };

// Directions in which a rim is sampled. A prime, so that some fall midway between the corners of
// any polygon.
enum { KM_FIT_RIM_DIRECTIONS = 97 };

// Choosing between a hull and triangles

// Triangles. An open mesh with more is taken for a level and not a box with unwelded seams, and
// gets no trial hull.
enum { KM_FIT_MAX_OPEN_TRIANGLES = 2048 };

// Fraction of its hull's area that an unwelded mesh's area may differ by and still cover the hull.
#define KM_FIT_AREA_TOLERANCE 1e-3

// Fraction of its hull's volume that an open mesh's negative volume must reach to make it a room.
// The volume of a mesh with open seams is trusted only when it leaves no doubt.
#define KM_FIT_ROOM_FILL 0.9

// Fractions of a hull's outer radius that a convex mesh may be off it. The second is for a hull
// that has left corners out, which is up to 1% of the size inside the mesh.
#define KM_FIT_CONVEX_TOLERANCE 1e-4f
#define KM_FIT_REDUCED_CONVEX_TOLERANCE 1e-2f

// Fraction of a mesh's radius by which welding may have moved a vertex, for the mesh to use its
// collider's tree. It is far below a float's rounding, and lets a seam at 1e-16 meet one at 0.
#define KM_SHARED_TREE_TOLERANCE 1e-9f

// Fraction of its hull's volume. A closed mesh with less is a sheet, and its shape gives the mass.
#define KM_FIT_MIN_VOLUME 1e-6

// Fitting heightfields, planes and block maps

// Fraction of the coordinates' size. Vertices nearer than this are on one grid line, but for
// rounding.
#define KM_FIT_GRID_ROUNDING (8 * FLT_EPSILON)

// Fractions of a cell: how far a vertex may be off its grid line, and how far two vertices at one
// grid point may differ in height. Larger values take rougher meshes, and match them less well.
#define KM_FIT_GRID_LINE_TOLERANCE 0.05f
#define KM_FIT_GRID_HEIGHT_TOLERANCE 1e-3f

// Fraction of the bounding box's area. If the triangles' area vectors add up to less, they cancel,
// and give a plane no normal.
#define KM_FIT_MIN_PLANE_AREA 1e-4

// How far a block map's stretch may be off the identity, summed over the axes. It lets through the
// rounding of a rotation in floats.
#define KM_FIT_UNSCALED_TOLERANCE 1e-5

// The cache of fits

// Ratios of size between which a fit is scaled from an earlier one. Beyond them the mesh is fitted
// afresh, since a speck may be too small for its shape.
#define KM_FIT_MIN_RESCALE 1e-3
#define KM_FIT_MAX_RESCALE 1e3

// A decomposition serves a copy that is stretched up to this many times more along one direction
// than along another. Its error, as a fraction of the mesh's size, can grow by as much.
#define KM_FIT_MAX_DISTORTION 4.0

// Decompositions of one mesh that are kept for stretching, and the factor by which all but the
// first are finer than a tolerance that is given in metres.
enum { KM_FIT_MAX_SOURCES = 16, KM_FIT_TOLERANCE_HEADROOM = 2 };

// The cache is rebuilt once more meshes have gone than its entries over this, so that a removal
// costs constant time on average. A larger divisor frees shapes sooner.
enum { KM_FIT_TRIM_DIVISOR = 8 };

// The cache of meshes' triangle trees. Its clock counts a player's moves, or else frames.

enum {
    // Bytes. The documented default of the soft limit, below which no tree is evicted.
    KM_TREE_CACHE_LIMIT = 32 << 20,
    // Moves that a tree must go unused for. Fewer saves memory, and builds more trees again.
    KM_TREE_EXPIRY = 2000,
    // Moves between the starts of sweeps. Fewer frees memory sooner, and scans the meshes more
    // often.
    KM_TREE_SWEEP_INTERVAL = 100,
    // Meshes looked at in each move, so that no one move pays for a whole sweep.
    KM_TREE_SWEEP_PACE = 128
};

// The top-level tree of instances

// A moving instance's box is padded by its longest side over this divisor, up to a limit in metres.
// More padding means fewer changes to the tree, and more boxes that a ray enters for nothing.
enum { KM_INSTANCE_PADDING_DIVISOR = 10 };
#define KM_INSTANCE_MAX_PADDING 0.25f

// Fraction of an instance's distance and size that its bounding sphere grows by, to cover the
// rounding of floats.
#define KM_INSTANCE_SPHERE_SLACK 1e-5f

// Fraction of its scale that an instance which is scaled flat gets as thickness, to have an
// inverse.
#define KM_INSTANCE_MIN_THICKNESS 1e-10

// Fraction of its scale squared. An instance with less area is a line or a point, and draws
// nothing.
#define KM_INSTANCE_MIN_AREA 1e-12

// An instance is left out of the tree if its scale, or its size in metres, is beyond these, which
// keep the arithmetic on it within the range of floats.
#define KM_INSTANCE_MIN_SCALE 1e-20
#define KM_INSTANCE_MAX_SCALE 1e20
#define KM_INSTANCE_MAX_SIZE 1e12f

// Moving a body to its object

// A coordinate within this fraction of where it was drawn, or a rotation within this sine of half
// an angle, counts as left alone by the user. Both allow for a trip through floats.
#define KM_UNTOUCHED_POSITION (2 * FLT_EPSILON)
#define KM_UNTOUCHED_ROTATION 1e-6f

// Shapes that levels and glTF files name

enum {
    // Sides of a round shape's mesh. More are smoother for rays, and cost triangles.
    KM_ROUND_MESH_SIDES = 32,
    // Sides of a level's Cylinder: the fewest that are within KM_FIT_TOLERANCE of a cylinder.
    KM_LEVEL_CYLINDER_SIDES = 16
};

// Metres. The collision box of a flat mesh in a level still needs some thickness.
#define KM_LEVEL_MIN_BOX_SIZE 1e-3

// Metres across the mesh of an infinite glTF plane, which rays and the player meet without a world.
// A larger one reaches further, and is less exact in floats.
#define KM_RIG_PLANE_SIZE 2000.0

// Multiple of a body's largest finite moment of inertia that stands for an infinite one. More holds
// the axis better, and makes the inertia worse conditioned.
#define KM_RIG_INFINITE_INERTIA 1e4

// ---- Animation and ragdolls ---------------------------------------------------------------------

// The fraction of their distance from the origin by which a posed mesh's bounds cover rounding.
#define KM_POSED_BOUNDS_SLACK 1e-5f

// A channel ends where it began if it is within these fractions of the furthest that it goes from
// there, and of its largest number. Exporters round their keys.
#define KM_CLOSED_TRAVEL_FRACTION 1e-3f
#define KM_CLOSED_VALUE_FRACTION 1e-5f

// The fraction of the skin's area that makes a bone a limb. A person's hand has about 2.5%, and a
// finger 0.3%.
#define KM_LIMB_MIN_SHARE 0.015

// No unit. A box replaces a round collider only if it is smaller by this factor, since its corners
// stand further off the skin.
#define KM_LIMB_SHAPE_HANDICAP 1.05

// The fraction of a limb's length that the next bone must be away, to give the limb its direction.
#define KM_LIMB_MIN_AXIS_FRACTION 0.2f

// The fraction of two limbs' lengths by which the bind pose may put their joint somewhere else.
#define KM_BIND_POSE_TOLERANCE 0.25

// The fraction by which a pair's areas and lengths may differ.
#define KM_TWIN_LIMB_TOLERANCE 0.2

// The fraction of a model's height within which a leg ends.
#define KM_FOOT_HEIGHT_FRACTION 0.15f

// No unit. How much longer two later bones must be, to have the elbow or knee between them instead.
#define KM_LATER_HINGE_HANDICAP 1.2f

// The sine of the least bend in the bind pose that says which way a joint goes: 10°. A straight
// limb's bones wander by less.
#define KM_MIN_REST_BEND_SINE 0.17f

// Radians: the most that an elbow or knee bends, the widest cone, beyond which a twist is hard to
// measure, and the room that a limit leaves round the starting pose.
#define KM_RAGDOLL_MAX_BEND 2.45f
#define KM_RAGDOLL_MAX_SWING 2.2f
#define KM_RAGDOLL_LIMIT_MARGIN 0.02f

// Radians short of straight at which an elbow or knee stops. A knee that could lock would leave a
// limp figure standing. More would show as a twitch when it goes limp.
#define KM_RAGDOLL_LEAST_BEND 0.01f

// The fraction of the thinner limb's inner radius within which two limbs count as overlapping.
#define KM_LIMB_OVERLAP_FRACTION 0.02f

// A joint's friction holds what hangs from it against this acceleration, in m/s².
#define KM_LIMB_FRICTION 0.4

// Flesh does not roll as its capsules would.
#define KM_LIMB_ROLLING_RESISTANCE 0.05f

// The frequency of a powered limb's critically damped drive, at full strength.
#define KM_RAGDOLL_DRIVE_HERTZ 8.0f

// ---- Queries and the player ---------------------------------------------------------------------

// Queries.

// Rays in one range of a batch's parallel for. Fewer balance threads better, and cost more to
// share.
#define KM_RAYS_PER_RANGE 128
// A direction whose squared length is this near to 1 is a unit vector already, and keeps its bits.
#define KM_RAY_UNIT_TOLERANCE (4 * FLT_EPSILON)
// Padding of boxes, as a fraction of a ray's origin. It covers rounding the origin to float.
#define KM_RAY_ORIGIN_SLACK (16 * FLT_EPSILON)
// Padding of an instance's bounding sphere, as a fraction of its distance. It covers the float
// error in the ray's distance from the centre.
#define KM_RAY_SPHERE_SLACK 1e-5f
// Two hits on one mesh are the same crossing if each has a barycentric weight under the first
// value, and they are within the second value, times 1 m plus the distance, of each other. Larger
// values would merge real crossings, and smaller ones would report a shared edge twice.
#define KM_RAY_EDGE_WEIGHT 1e-3f
#define KM_RAY_DUPLICATE_TOLERANCE 1e-5f
// A shape cast looks past its best hit by this factor and then this many metres, so that a leaf
// that ties with the best can finish its iteration.
#define KM_SHAPE_CAST_TIE_FACTOR 1.001
#define KM_SHAPE_CAST_TIE_DISTANCE 0.001
// Bytes of a mesh's BVH that a query prefetches on reaching the mesh. More hide more latency, and
// are wasted on a query that misses the root.
#define KM_QUERY_PREFETCH_BYTES 512

// The player: substeps. A KM_..._DIVISOR divides the capsule's radius unless it says otherwise.

// A move has at least this many substeps a second, and this many for each radius that it travels,
// so that the path is the same at any frame rate.
#define KM_MOVER_SUBSTEP_RATE 60
#define KM_MOVER_SUBSTEPS_PER_RADIUS 2
// Factor on the substep count before rounding, so that a frame of exactly 1/60 s is one substep.
#define KM_MOVER_SUBSTEP_ROUNDING 0.999
// The most substeps in a move, which bounds its cost. Past this, substeps get longer.
#define KM_MOVER_MAX_SUBSTEPS 256
// Seconds. The rest of a longer frame is dropped.
#define KM_MOVER_MAX_SECONDS 1

// The player: obstacle cache.

// Padding of the cached box. More makes refills rarer, and the cache longer to search.
#define KM_MOVER_CACHE_PADDING_DIVISOR 8
// Leaves in the cache beyond which a mesh is dense, and is searched by each query. Scanning more
// than this costs more than descending a BVH.
#define KM_MOVER_MAX_CACHED_LEAVES 64
// Cosine (10°). A dense mesh's triangle faces the capsule if its normal is this near the contact's.
#define KM_MOVER_FACING_COSINE 0.985
// Cosine (0.06°), likewise. The contact is with the triangle's face, and not with an edge.
#define KM_MOVER_FACE_ON_COSINE (1 - 5e-7)
// Fraction of the query tolerance by which a dense mesh's triangle must stand out from a face
// that is already found, to be tested too. Less lets rounding through, and more hides real bumps.
#define KM_MOVER_TIE_FRACTION 0.125
// A grounded move of up to this many substeps fills the cache once, beforehand. The box round a
// longer move would hold too much.
#define KM_MOVER_PREFILL_SUBSTEPS 2
// Metres. A long sweep goes in segments, since the box round all of it could hold a whole level.
#define KM_MOVER_SWEEP_SEGMENT 4.0
// The most segments in a sweep, which bounds its cost. Past this, segments get longer.
#define KM_MOVER_MAX_SWEEP_SEGMENTS 1024
// Metres. A shorter sweep has no usable direction, and is skipped.
#define KM_MOVER_MIN_SWEEP 1e-12
// Cosine (3.6°). Contacts whose normals are more alike count as one, so that a finely divided
// surface does not fill the list.
#define KM_MOVER_SAME_NORMAL_COSINE 0.998
// An overlap is resolved once it is this fraction of the query tolerance deep. That is just deeper
// than a sweep leaves the capsule; any deeper, and the next triangle of a flat wall would stop it.
#define KM_MOVER_OVERLAP_FRACTION 0.75
// How deep a light body may be in a player that `pushes` and still block it. The kinematic capsule
// keeps such a body out, but contacts are soft.
#define KM_MOVER_SOFT_CONTACT_DIVISOR 10

// The player: collide and slide.

// Query tolerances of free travel after which the planes hit earlier are left behind.
#define KM_MOVER_PLANE_RESET_TOLERANCES 4
// Fraction of a motion's length by which rounding may leave it inside a plane it was clipped to.
#define KM_MOVER_CLIP_NOISE 1e-9
// Sine of the angle below which a hit is a graze, on a face that stands out by a hair.
#define KM_MOVER_GRAZE_SINE 1e-3
// Radians by which a graze's normal is tilted back, so that the slide veers away and gets past.
#define KM_MOVER_GRAZE_DEFLECTION 0.02
// Squared length below which a wall is parallel to the ground, and cuts no line across it.
#define KM_MOVER_MIN_WALL_LINE_SQ 1e-12
// Downward y of a normal (45°). A flatter ceiling ends a jump, and the player slides up a steeper.
#define KM_MOVER_CEILING_NORMAL_Y 0.7

// The player: ground.

// Radians added to the slope limit, so that a ramp built at exactly the limit is walkable, and
// level ground always is.
#define KM_MOVER_SLOPE_TOLERANCE 1e-3
// Metres. Steps and drops that are exactly at the limit are allowed, whatever the rounding.
#define KM_MOVER_HEIGHT_TOLERANCE 1e-3
// How far down an edge the capsule may be, as the y of the contact's normal, and still stand on it.
// To land takes more than to stay, or every jump would gain most of the capsule's radius.
#define KM_MOVER_STAY_NORMAL_Y 0.1
#define KM_MOVER_LAND_NORMAL_Y 0.5
// How far in from an edge the surface behind it is sampled: a small part of the narrowest tread.
#define KM_MOVER_EDGE_INSET_DIVISOR 32
// How far from that sample point the surface may be. It must exceed the sample's own offset.
#define KM_MOVER_SURFACE_RANGE_DIVISOR 8
// Rise over run. The steepest descent that snapping follows, however high the slope limit, so that
// a limit near 90° does not pull the player down cliffs.
#define KM_MOVER_MAX_SNAP_GRADIENT 2
// Metres that snapping may slide the player sideways, beyond the length of the substep itself.
#define KM_MOVER_SNAP_SLIDE_TOLERANCE (10 * KM_MOVER_HEIGHT_TOLERANCE)
// m/s. A faster player leaves a cliff's edge at once. A slower one rolls round the edge, since it
// would land again on an edge that it had just left.
#define KM_MOVER_LEAP_SPEED 1.0

// The player: stepping up.

// The y of a normal. A face that overhangs by more (6°) is not a riser.
#define KM_MOVER_MIN_RISER_NORMAL_Y (-0.1)
// Where the capsule is tested for room on a step, in radii back from the tread. A ledge less deep
// than the remaining 0.3 radii, such as a skirting board, is not a step.
#define KM_MOVER_TOEHOLD_SETBACK 0.7
// In that test, a normal whose y is within this of 0 is a wall's, and a lower one a ceiling's.
#define KM_MOVER_WALL_NORMAL_Y 0.3
// The least that a step goes forwards. A move that only grazed the top would never get onto it.
#define KM_MOVER_MIN_STEP_FORWARD_DIVISOR 100

// The player: depenetration.

// The most overlaps resolved from one starting position, which bounds the cost in a tight spot.
#define KM_DEPENETRATION_ITERATIONS 24
// After this many iterations each push is over-relaxed by this factor, to leave a narrow wedge.
#define KM_DEPENETRATION_EXACT_ITERATIONS 4
#define KM_DEPENETRATION_OVER_RELAXATION 1.5
// Radii. A triangle this deep goes through the capsule's axis, and has no plainly right side.
#define KM_DEPENETRATION_AXIS_DEPTH 0.999
// Radii. From this deep, the capsule's centre may have to pass through an obstacle to get out.
#define KM_DEPENETRATION_DEEP 0.5
// An overlap shallower than this may stay: a passage a hair too tight is no reason to leave it.
#define KM_DEPENETRATION_SHALLOW_DIVISOR 10
// The y of a normal (60° from vertical) that parts floors and ceilings from walls.
#define KM_DEPENETRATION_FLOOR_NORMAL_Y 0.5
// The y of a normal. A deep overlap with a solid is not left by a way that points further down.
#define KM_DEPENETRATION_MIN_EXIT_NORMAL_Y (-0.1)
// The sphere that is swept to check that a free position can be reached. A smaller one starts clear
// more often, and slips through narrower gaps.
#define KM_DEPENETRATION_SPHERE_DIVISOR 4
// The search for a free position tries this many rings, about 5 m for the default capsule. They are
// the radius or the half height apart, over these divisors, whichever is more.
#define KM_ESCAPE_RINGS 48
#define KM_ESCAPE_RADIUS_DIVISOR 3
#define KM_ESCAPE_HALF_HEIGHT_DIVISOR 12
// The cache is refilled once in this many rings, for that many and two more.
#define KM_ESCAPE_RINGS_PER_FILL 8
// The search goes down at this fraction of its pace, since what has sunk belongs on top.
#define KM_ESCAPE_DOWNWARD_RATE 0.2

// The player: platforms and bodies.

// Metres. What comes from further away in one move has been teleported, and pushes nothing.
#define KM_PLATFORM_RANGE 3.0
// The kinematic capsule floats by the lesser of these metres and the radius over this divisor.
// Otherwise its infinite mass would press on a body underfoot.
#define KM_PLAYER_BODY_CLEARANCE 0.05f
#define KM_PLAYER_BODY_CLEARANCE_DIVISOR 4
// Where up is not +Y, a velocity that is within this sine (0.6°) of level counts as level.
#define KM_MOVER_LEVEL_SINE 0.01
// m/s at which players that start inside each other part.
#define KM_CROWD_PARTING_SPEED 1.0
// Query tolerances: a capsule that is deeper than this in a one-way platform is passing through.
#define KM_MOVER_ONE_WAY_TOLERANCES 4
// The y of a normal. While a capsule passes through one platform, another holds it only this
// squarely. Otherwise it would catch on the edge of the next tile.
#define KM_MOVER_ONE_WAY_SQUARE_NORMAL_Y 0.999
// A physical player's friction, on what it stands on and as it skids.
#define KM_PLAYER_FRICTION 0.8f
// m/s. A physical player that stands keeps its feet against a lesser blow.
#define KM_PLAYER_LEAST_KNOCK 0.5f
// Metres and m/s by which a physical player's capsule may differ from it and be left alone to
// sleep.
#define KM_PLAYER_BODY_SLOP 0.003f
#define KM_PLAYER_BODY_SPEED_SLOP 0.02f

// ---- Checking a scene ---------------------------------------------------------------------------

// Metres. No overlap or open joint that is smaller is worth an artist's time.
#define KM_CHECK_MIN_GAP 0.002f
// Fraction of a collider's thickness that it may start inside another. A round collider stands up
// to 2% of its radius off its mesh.
#define KM_CHECK_OVERLAP_FRACTION 0.04f
// A hollow has room for its load if the mesh is further from their contact than these fractions of
// the load's thickness and of the hull's length. One must be on top of the other, within this
// cosine.
#define KM_CHECK_HOLLOW_OF_LOAD 0.45f
#define KM_CHECK_HOLLOW_OF_HULL 0.05f
#define KM_CHECK_LID_COSINE 0.7f
enum { KM_CHECK_LID_STEPS = 4 }; // between searches for those, each of which makes queries
// A joint is open beyond this fraction of its body's length, or these radians. It may be for these
// seconds in all, as after a blow.
#define KM_CHECK_OPEN_FRACTION 0.05f
#define KM_CHECK_OPEN_ANGLE 0.2f
#define KM_CHECK_OPEN_SECONDS 0.5f
// Metres below its start, and below all in its way, at which a body has left the scene.
#define KM_CHECK_FALL 1.0
// m/s from which a body is in free fall. A slower one may have come to the end of a rope.
#define KM_CHECK_FALL_SPEED 2.0f
// Surfaces below a fallen body that are looked through for one that stays, as a ragdoll's skin has.
enum { KM_CHECK_HITS_BELOW = 16 };
// A body trembles if it stays awake for these seconds within this fraction of its length.
#define KM_CHECK_REST_SECONDS 2.0
#define KM_CHECK_TREMBLE 0.01f
// Metres. A typical body is in the wrong units if it is huge or tiny; or if it is large and far
// lighter than air, or small and denser than any metal, by these kg/m³ of its box.
#define KM_CHECK_HUGE 45.0f
#define KM_CHECK_LARGE 8.0f
#define KM_CHECK_SMALL 0.05f
#define KM_CHECK_TINY 0.0015f
#define KM_CHECK_LIGHTEST 0.1f
#define KM_CHECK_DENSEST 1e5f

#endif

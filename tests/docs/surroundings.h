// Declares the variables and functions that the manual's C samples use without defining.
#include <kinemesh/io.h>
#include <kinemesh/kinemesh.h>

#include <stdio.h>

typedef struct vertex {
    float uv[2], position[3];
} vertex;

extern km_error error;
extern km_file *file;
extern km_scene *scene;
extern km_world *world;
extern km_player *player;
extern km_shape *pool_shape;
extern km_body wall, door, chassis;
extern km_matrix camera, projection;
extern const vertex *vertices;
extern const uint16_t *indices;
extern uint32_t vertex_count, index_count;
extern void *node;
extern double seconds;
extern float stick_x, stick_z, heading, pointer_x, pointer_y;
extern bool jump_pressed;

void play_thud(void *thing, km_position point, float speed);
void select_triangle(km_object object, uint32_t instance, uint32_t triangle);
void send_to_peer(const void *bytes, size_t size);
void open_gate(void);

// All of libkinemesh. Reading and writing files is in io.h and libkinemesh-io.
#ifndef KINEMESH_H
#define KINEMESH_H

#include "animation.h"
#include "base.h"
#include "body.h"
#include "check.h"
#include "contact.h"
#include "conventions.h"
#include "debug.h"
#include "events.h"
#include "joint.h"
#include "level.h"
#include "player.h"
#include "profile.h"
#include "query.h"
#include "ragdoll.h"
#include "rig.h"
#include "scene.h"
#include "shape.h"
#include "skin.h"
#include "snapshot.h"
#include "tasks.h"
#include "value.h"
#include "vehicle.h"
#include "voxels.h"
#include "warning.h"
#include "world.h"

#endif

// Importing this file gives the package the classes of the `three` that it resolves to.
import { BufferAttribute, BufferGeometry, Layers, Matrix4, Quaternion, Ray, Vector2, Vector3 } from "three";

import { useThree } from "./three.js";

useThree({ BufferAttribute, BufferGeometry, Layers, Matrix4, Quaternion, Ray, Vector2, Vector3 });

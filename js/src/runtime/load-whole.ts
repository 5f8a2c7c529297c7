// Importing this file loads the whole module.
import { packed } from "../binary/whole.js";
import { loadModule } from "./native.js";

loadModule("whole", packed);

// Loads a model's textures for the playground, where one that is missing or damaged is only a warning.
import * as THREE from "three";

import { unescaped } from "./playground-files.js";

/** Stands in for three's TextureLoader. It reads given files and embedded images, and never the network. */
export class TextureReader {
  #find;
  #warn;
  #reads = [];

  /**
   * @param {(uri: string) => import("./playground-files.js").GivenFile | undefined} find
   * @param {(message: string) => void} warn
   */
  constructor(find, warn) {
    this.#find = find;
    this.#warn = warn;
  }

  /**
   * @param {string} uri
   * @param {(texture: THREE.Texture) => void} [onLoad] It is called even if the texture gets no image.
   * @returns {THREE.Texture}
   */
  load(uri, onLoad) {
    const texture = new THREE.Texture();
    this.#reads.push(this.#fill(texture, uri).then(() => onLoad?.(texture)));
    return texture;
  }

  /** Resolves once each texture has its image or its warning. */
  async finish() {
    await Promise.all(this.#reads);
  }

  async #fill(texture, uri) {
    const isEmbedded = /^(data|blob):/i.test(uri);
    const subject = isEmbedded ? "An embedded texture" : `The texture ${unescaped(uri)}`;
    const file = isEmbedded ? null : this.#find(uri)?.file;
    if (!isEmbedded && !file) return this.#warn(`${subject} is missing, so it is left out.`);
    const url = file ? URL.createObjectURL(file) : uri;
    try {
      texture.image = await new THREE.ImageLoader().loadAsync(url);
      texture.needsUpdate = true;
    } catch {
      this.#warn(`${subject} is no image that this browser reads, so it is left out.`);
    } finally {
      if (file) URL.revokeObjectURL(url);
    }
  }
}

/**
 * Takes the textures that have no image off the materials under an object, which they would turn black.
 * @param {THREE.Object3D} root
 */
export function removeEmptyTextures(root) {
  root.traverse(({ material = [] }) => {
    for (const each of [material].flat())
      for (const [key, value] of Object.entries(each)) if (value?.isTexture && !value.image) each[key] = null;
  });
}

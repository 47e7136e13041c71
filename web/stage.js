// The camera, lights and floor.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const BACKDROP = 0x2a303c;
const { degToRad, radToDeg } = THREE.MathUtils;

/** Lines a tenth of a unit and a unit apart, which fade with distance from the middle. */
const gridMaterial = () =>
  new THREE.ShaderMaterial({
    transparent: true,
    depthWrite: false,
    uniforms: { unit: { value: 1 } },
    vertexShader: /* glsl */ `
      varying vec2 ground, own;
      void main() {
        vec4 world = modelMatrix * vec4(position, 1.0);
        ground = world.xz;
        own = position.xz;
        gl_Position = projectionMatrix * viewMatrix * world;
      }`,
    fragmentShader: /* glsl */ `
      uniform float unit;
      varying vec2 ground, own;
      float lines(vec2 at) {
        vec2 width = fwidth(at), pixels = abs(fract(at - 0.5) - 0.5) / width;
        return (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - smoothstep(0.05, 0.4, max(width.x, width.y)));
      }
      void main() {
        float ink = 0.09 + 0.05 * lines(10.0 * ground / unit) + 0.14 * lines(ground / unit);
        gl_FragColor = vec4(0.75, 0.8, 0.9, ink * (1.0 - smoothstep(0.15, 1.0, length(own))));
      }`,
  });

export class Stage {
  scene = new THREE.Scene();
  /** Drawn over the scene, so that bones show through skin. */
  overlay = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(30);
  /** How many views stand side by side. */
  panes = 1;

  #sun = new THREE.DirectionalLight(0xfff4e6, 2.1);
  #headlight = new THREE.DirectionalLight(0xdce6ff, 0.8);
  #floor = new THREE.Group();
  #grid = gridMaterial();
  /** Of all that is on show. */
  #radius = 1;
  /** @type {THREE.WebGLRenderer | undefined} Made when first needed, which for a ledger is never. */
  #renderer;

  /** @param {HTMLCanvasElement} canvas @param {() => void} onChange */
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", onChange);
    new ResizeObserver(onChange).observe(canvas);

    const square = new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
    const shade = new THREE.Mesh(square, new THREE.ShadowMaterial({ opacity: 0.35, depthWrite: false }));
    Object.assign(shade, { receiveShadow: true, renderOrder: -1 }).scale.setScalar(0.5);
    this.#floor.add(Object.assign(new THREE.Mesh(square, this.#grid), { renderOrder: -2 }), shade);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    const sky = () => new THREE.HemisphereLight(0xffffff, 0x5a5560, 1.4);
    this.scene.add(sky(), this.#sun, this.#sun.target, this.#headlight, this.#floor);
    this.overlay.add(sky(), new THREE.DirectionalLight(0xffffff, 1.6).translateX(1).translateZ(1));
    this.orbit({ yaw: 18, pitch: 9, distance: 4 });
  }

  /** In degrees: a yaw of 0 sees a character's front, and 90 its left side. */
  get view() {
    const { theta, phi, radius } = new THREE.Spherical().setFromVector3(this.camera.position.clone().sub(this.controls.target));
    return { yaw: radToDeg(theta), pitch: 90 - radToDeg(phi), distance: radius, target: this.controls.target.toArray() };
  }

  /** What is left out stays. @param {{yaw?: number, pitch?: number, distance?: number, target?: number[]}} wanted */
  orbit(wanted) {
    const now = this.view;
    const { yaw = now.yaw, pitch = now.pitch, distance = now.distance, target = now.target } = wanted;
    const offset = new THREE.Spherical(distance, degToRad(90 - pitch), degToRad(yaw)).makeSafe();
    this.camera.position.setFromSpherical(offset).add(this.controls.target.fromArray(target));
    this.controls.update();
  }

  /** @param {THREE.Box3} box */
  frame(box) {
    const size = box.getSize(new THREE.Vector3());
    const aspect = this.canvas.clientWidth / this.panes / this.canvas.clientHeight || 1;
    const across = Math.max(1.12 * size.y, Math.hypot(size.x, size.z) / aspect);
    this.#radius = size.length() / 2;
    const distance = (0.56 * across) / Math.tan(degToRad(this.camera.fov / 2)) + Math.min(size.x, size.z) / 2;
    this.orbit({ distance, target: box.getCenter(new THREE.Vector3()).toArray() });
  }

  /** Moves the camera along with what it looks at. @param {THREE.Vector3} step */
  pan(step) {
    this.camera.position.add(step);
    this.controls.target.add(step);
  }

  /** Pixels from the top left of the first pane; nothing for a point behind the camera. @param {THREE.Vector3} point */
  project(point) {
    const { x, y, z } = point.clone().project(this.camera);
    const { clientWidth, clientHeight } = this.canvas;
    return Math.abs(z) < 1 ? new THREE.Vector2(((1 + x) * clientWidth) / this.panes / 2, ((1 - y) * clientHeight) / 2) : undefined;
  }

  /** Where a pointer is, in the same terms. @param {MouseEvent} event */
  pixelOf({ clientX, clientY }) {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    return new THREE.Vector2(this.panes > 1 ? (clientX - left) % (width / this.panes) : clientX - left, clientY - top);
  }

  /** The point under a pixel that is as deep in the picture as `like`. @param {THREE.Vector2} pixel @param {THREE.Vector3} like */
  unproject({ x, y }, like) {
    const { clientWidth, clientHeight } = this.canvas;
    const depth = like.clone().project(this.camera).z;
    return new THREE.Vector3((2 * x * this.panes) / clientWidth - 1, 1 - (2 * y) / clientHeight, depth).unproject(this.camera);
  }

  /** @param {number} width @param {number} height In device pixels. @param {(pane: number) => void} prepare */
  draw(width, height, prepare) {
    const renderer = (this.#renderer ??= this.#makeRenderer());
    if (this.canvas.width !== width || this.canvas.height !== height) renderer.setSize(width, height, false);
    const paneWidth = Math.floor(width / this.panes);
    this.#arrange(paneWidth / height);
    renderer.clear();
    for (let pane = 0; pane < this.panes; pane++) {
      prepare(pane);
      renderer.setViewport(pane * paneWidth, 0, paneWidth, height);
      renderer.render(this.scene, this.camera);
      renderer.clearDepth();
      renderer.render(this.overlay, this.camera);
    }
  }

  #makeRenderer() {
    const renderer = new THREE.WebGLRenderer({ canvas: this.canvas, antialias: true });
    renderer.autoClear = false;
    renderer.shadowMap.enabled = true;
    renderer.toneMapping = THREE.NeutralToneMapping;
    renderer.setClearColor(BACKDROP);
    return renderer;
  }

  /** The floor and the shadows go with the camera, so a figure can walk any distance. @param {number} aspect */
  #arrange(aspect) {
    const { target } = this.controls;
    const { distance } = this.view;
    const radius = this.#radius;
    Object.assign(this.camera, { aspect, near: distance / 50, far: 4 * distance + 10 * radius }).updateProjectionMatrix();
    this.#floor.position.set(target.x, 0, target.z);
    this.#floor.scale.setScalar(4 * radius);
    this.#grid.uniforms.unit.value = 10 ** Math.round(Math.log10(radius / 1.5));
    this.#headlight.position.subVectors(this.camera.position, target);
    this.#sun.target.position.copy(target);
    this.#sun.position.set(-1.1, 3, 1.8).multiplyScalar(radius).add(target);
    const reach = 1.6 * radius;
    Object.assign(this.#sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: radius, far: 9 * radius }).updateProjectionMatrix();
  }
}

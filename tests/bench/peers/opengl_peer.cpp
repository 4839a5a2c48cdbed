// OpenGL 4.5 through EGL, with MSAA and glReadPixels.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <mutex>

#include "io/error.h"
#include "opengl_shaders.h"
#include "peer.h"

namespace shadecast {
namespace {

GLuint link_program(const char* defines) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, body] :
       {std::pair{GL_VERTEX_SHADER, vertex_glsl}, {GL_FRAGMENT_SHADER, fragment_glsl}}) {
    const char* texts[] = {"#version 450 core\n", defines, shared_glsl, body};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, std::size(texts), texts, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) throw Error("this OpenGL does not compile the shaders");
  return program;
}

/// The process's one context, which threads take turns at.
struct Context {
  explicit Context() {
    const auto list =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint devices = 0;
    if (list == nullptr || !list(1, &device, &devices) || devices == 0)
      throw Error("EGL finds no device");
    display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API))
      throw Error("EGL does not start");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    handle = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (handle == EGL_NO_CONTEXT) throw Error("EGL has no OpenGL 4.5");
    enter();
    mesh_program = link_program("");
    sphere_program = link_program("#define SPHERES\n");
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    leave();
  }

  void enter() const {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, handle);
  }
  void leave() const { eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

  /// Every scene of a run has the same image settings.
  void make_targets(const ImageSettings& image) {
    if (drawn != 0) return;
    const auto attach = [&](GLuint target, GLenum slot, GLenum format, int samples) {
      GLuint buffer = 0;
      glCreateRenderbuffers(1, &buffer);
      glNamedRenderbufferStorageMultisample(buffer, samples > 1 ? samples : 0, format, image.width,
                                            image.height);
      glNamedFramebufferRenderbuffer(target, slot, GL_RENDERBUFFER, buffer);
    };
    glCreateFramebuffers(1, &drawn);
    glCreateFramebuffers(1, &resolved);
    attach(drawn, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, image.samples);
    attach(drawn, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, image.samples);
    attach(resolved, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 1);
    glViewport(0, 0, image.width, image.height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  }

  std::mutex turn;
  EGLDisplay display;
  EGLContext handle;
  GLuint mesh_program, sphere_program, drawn = 0, resolved = 0;
};

class OpenGlPeer final : public Peer {
 public:
  explicit OpenGlPeer(Context& context) : context_(context), turn_(context.turn) {
    context_.enter();
    glCreateVertexArrays(1, &layout_);
    glBindVertexArray(layout_);
  }

  ~OpenGlPeer() override {
    glDeleteVertexArrays(1, &layout_);
    glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
    context_.leave();
  }

  std::string hardware() const override {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  }

  /// A scene is triangles, or else spheres of one material.
  void load(const Scene& scene) override {
    scene_ = &scene;
    context_.make_targets(scene.image);
    const Geometry& g = *scene.shapes.geometry;
    if (g.triangles.empty()) {
      add_attribute(0, g.spheres);
      glVertexAttribDivisor(0, 1);
      runs_ = {{0, 0, 0}};
    }
    add_attribute(0, g.positions);
    add_attribute(1, g.normals);
    add_attribute(2, g.first_uvs);
    std::vector<glm::uvec3> indices;
    for (const Triangle& t : g.triangles) {
      const std::uint32_t material = scene.look->part_materials[t.part];
      if (runs_.empty() || runs_.back().material != material)
        runs_.push_back({material, indices.size(), 0});
      ++runs_.back().count;
      indices.push_back(t.flipped ? glm::uvec3(t.corners.x, t.corners.z, t.corners.y) : t.corners);
    }
    add_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    for (const TextureImage& image : scene.look->textures) {
      glGenTextures(1, &textures_.emplace_back());
      glBindTexture(GL_TEXTURE_2D, textures_.back());
      glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.width, image.height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, image.texels->data());
      glGenerateMipmap(GL_TEXTURE_2D);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    glUseProgram(g.triangles.empty() ? context_.sphere_program : context_.mesh_program);
  }

  void draw(const std::vector<Camera>& cameras, std::vector<Image>* images) override {
    const int width = scene_->image.width, height = scene_->image.height;
    for (const Camera& camera : cameras) {
      draw_view(camera);
      if (images == nullptr) continue;
      glBlitNamedFramebuffer(context_.drawn, context_.resolved, 0, 0, width, height, 0, 0, width,
                             height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                   images->emplace_back(width, height).pixels.data());
    }
    glFinish();
  }

 private:
  /// Consecutive triangles of one material.
  struct Run {
    std::uint32_t material;
    std::size_t first;
    GLsizei count;
  };

  template <class T>
  void add_buffer(GLenum kind, const std::vector<T>& values) {
    glGenBuffers(1, &buffers_.emplace_back());
    glBindBuffer(kind, buffers_.back());
    glBufferData(kind, sizeof(T) * values.size(), values.data(), GL_STATIC_DRAW);
  }

  template <class T>
  void add_attribute(GLuint location, const std::vector<T>& values) {
    if (values.empty()) return;
    add_buffer(GL_ARRAY_BUFFER, values);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, sizeof(T) / sizeof(float), GL_FLOAT, GL_FALSE, 0, nullptr);
  }

  void draw_view(const Camera& camera) const {
    const Look& look = *scene_->look;
    const glm::mat3 axes(camera.right, camera.up, camera.forward);
    const glm::vec2 zoom = 1.0f / (camera.pixel_size * camera.principal_point);
    std::vector<glm::vec3> lights;
    for (const Light& light : look.lights) {
      lights.push_back(light.follows_camera ? camera.to_world(light.to_light) : light.to_light);
      lights.push_back(light.color);
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform3fv(0, 1, &camera.position.x);
    glUniformMatrix3fv(1, 1, GL_FALSE, &axes[0].x);
    glUniform2fv(2, 1, &zoom.x);
    glUniform3fv(7, 1, &look.environment.ambient.x);
    glUniform1i(8, static_cast<GLint>(look.lights.size()));
    glUniform3fv(9, static_cast<GLsizei>(lights.size()), &lights[0].x);
    for (const Run& run : runs_) {
      const Material& m = look.materials[run.material];
      glUniform3fv(4, 1, &m.color.x);
      glUniform4f(5, m.specular.r, m.specular.g, m.specular.b, m.shininess);
      if (run.count == 0) {
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4,
                              static_cast<GLsizei>(scene_->shapes.geometry->spheres.size()));
        continue;
      }
      glUniformMatrix3x2fv(3, 1, GL_FALSE, &m.color_map.transform[0].x);
      glUniform1i(6, m.color_map ? 1 : 0);
      if (m.color_map) glBindTexture(GL_TEXTURE_2D, textures_[m.color_map.texture]);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
      const auto* offset = reinterpret_cast<const void*>(sizeof(glm::uvec3) * run.first);
      glDrawElements(GL_TRIANGLES, 3 * run.count, GL_UNSIGNED_INT, offset);
    }
  }

  Context& context_;
  std::lock_guard<std::mutex> turn_;
  const Scene* scene_ = nullptr;
  GLuint layout_ = 0;
  std::vector<GLuint> buffers_, textures_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Peer> make_peer() {
  static Context context;
  return std::make_unique<OpenGlPeer>(context);
}

}  // namespace shadecast

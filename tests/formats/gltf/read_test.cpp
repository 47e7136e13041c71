#include "formats/gltf/files.h"
#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "support/random_scene.h"

namespace ossa::gltf {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

constexpr std::string_view one_mesh =
    R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";

std::string refusal(const Draft& draft, std::string_view members) {
  return error_of([&] { read_bytes(draft.glb(members)); });
}

TEST(GltfRead, UndoesStridesQuantisationAndSparseness) {
  Draft draft;
  draft.view<std::int16_t>({32767, 0, -32768, 9, 0, 0, 0, 9, 0, 32767, 0, 9},
                           R"({"byteStride":8})");
  draft.view<std::uint8_t>({1});
  draft.view<std::int16_t>({0, 0, 32767});
  draft.accessor(R"({"bufferView":0,"componentType":5122,"normalized":true,"count":3,"type":"VEC3",
    "sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}}})");
  EXPECT_THAT(read_bytes(draft.glb(one_mesh)).meshes[0].surfaces[0].positions.copy(),
              ElementsAre(Vec3(1, 0, -1), axis_z, axis_y));
}

TEST(GltfRead, RefusesAFileThatNeedsANewerReader) {
  EXPECT_THAT(error_of([] { read_bytes(R"({"asset":{"version":"2.1","minVersion":"2.1"}})"); }),
              HasSubstr("needs a reader of glTF 2.1"));
}

TEST(GltfRead, UnrollsEveryMode) {
  Draft draft;
  draft.floats(std::vector<float>(12), 3);
  const auto corners = [&](int mode) {
    const std::string members = fmt::format(
        R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"mode":{}}}]}}])", mode);
    const Scene scene = read_bytes(glb_of(read_bytes(draft.glb(members))));
    return scene.meshes[0].surfaces[0].corners.copy();
  };
  EXPECT_THAT(corners(0), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(corners(2), ElementsAre(0, 1, 1, 2, 2, 3, 3, 0));
  EXPECT_THAT(corners(3), ElementsAre(0, 1, 1, 2, 2, 3));
  EXPECT_THAT(corners(4), ElementsAre(0, 1, 2));
  EXPECT_THAT(corners(5), ElementsAre(0, 1, 2, 1, 3, 2));
  EXPECT_THAT(corners(6), ElementsAre(1, 2, 0, 2, 3, 0));
}

/// Two nodes whose meshes each have a target "smile", and a clip that keys each node's weight.
Scene two_smiles(int second_mesh, float second_peak) {
  Draft draft;
  draft.triangle();
  draft.floats({0, 1}, 1);
  draft.floats({0, second_peak}, 1);
  constexpr std::string_view mesh = R"({"extras":{"targetNames":["smile"]},
    "primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]})";
  return read_bytes(draft.glb(fmt::format(
      R"("meshes":[{0}{1}{2}],"nodes":[{{"mesh":0}},{{"mesh":{3}}}],"animations":[{{
      "samplers":[{{"input":1,"output":1}},{{"input":1,"output":2}}],
      "channels":[{{"sampler":0,"target":{{"node":0,"path":"weights"}}}},
                  {{"sampler":1,"target":{{"node":1,"path":"weights"}}}}]}}])",
      mesh, second_mesh == 1 ? "," : "", second_mesh == 1 ? mesh : "", second_mesh)));
}

TEST(GltfRead, MergesMorphsOnlyWhereTheirWeightsAgree) {
  EXPECT_EQ(two_smiles(1, 1).morphs.size(), 1);
  const Scene apart = two_smiles(1, 0.5f);
  ASSERT_EQ(apart.morphs.size(), 2);
  EXPECT_THAT(sample_scalar(apart.clips[0].morph_channels[1].curve, 1), FloatEq(0.5f));
}

TEST(GltfRead, CopiesAMeshThatTwoNodesWeightDifferently) {
  EXPECT_EQ(two_smiles(0, 1).meshes.size(), 1);
  EXPECT_EQ(two_smiles(0, 0.5f).meshes.size(), 2);
}

TEST(GltfRead, TakesAPointerToARotationAsAPlainChannel) {
  Draft draft;
  draft.floats({0}, 1);
  draft.floats({0, 1, 0, 0}, 4);
  const Scene scene = read_bytes(draft.glb(R"("nodes":[{},{}],"animations":[{
    "samplers":[{"input":0,"output":1}],"channels":[{"sampler":0,"target":{"path":"pointer",
    "extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/rotation"}}}}]}])"));
  ASSERT_EQ(scene.clips[0].channels.size(), 1);
  EXPECT_EQ(scene.clips[0].channels[0].node, 1);
}

TEST(GltfRead, LeavesOutExtrasFromANewerOssa) {
  Warnings warnings;
  const Scene scene = read_bytes(Draft().glb(R"("extras":{"ossa":{"version":99}},
    "nodes":[{"extras":{"ossa":{"kind":"something new"}}}])"),
                                 &warnings);
  EXPECT_EQ(scene.nodes[0].kind, NodeKind::object);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("version 99")));
}

TEST(GltfBadInput, NamesThePlaceAndCause) {
  Draft draft;
  draft.triangle();
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"("nodes":[{"children":[1]},{"children":[0]}])", "cycle"},
      {R"("nodes":[{"children":[0]}])", "cycle"},
      {R"("nodes":[{"children":[2]},{"children":[2]},{}])", "also a child"},
      {R"("nodes":[{"children":[5]}])", "node 0: child index 5 is out of range"},
      {R"("nodes":[{"mesh":-1}])", "mesh index -1 is out of range"},
      {R"("nodes":[{"scale":[1,"x",1]}])", R"(node 0: "scale" cannot be [1,"x",1])"},
      {R"("nodes":[{"translation":[1e39,0,0]}])", "\"translation\" cannot be"},
      {R"("nodes":[7])", "not a JSON object"},
      {R"("nodes":{})", "\"nodes\" cannot be"},
      {R"("scenes":[{"nodes":[0]}])", "scene 0: node index 0"},
      {R"("skins":[{"joints":[3]}])", "skin 0: joint index 3"},
      {R"("meshes":[{"primitives":[{"attributes":{"POSITION":1}}]}])", "accessor index 1"},
      {R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"TANGENT":0}}]}])", "4 are needed"},
      {R"("extensionsRequired":["ACME_magic"])", "ACME_magic"},
  };
  for (const auto& [members, cause] : cases) EXPECT_THAT(refusal(draft, members), HasSubstr(cause));
}

TEST(GltfBadInput, RefusesNaN) {
  Draft draft;
  draft.floats({0, 0, 0, 1, std::nanf(""), 0, 0, 1, 0}, 3);
  EXPECT_THAT(refusal(draft, one_mesh), HasSubstr("NaN"));
  EXPECT_THAT(error_of([] { read_bytes(R"({"nodes":[{"scale":[NaN]}]})"); }), HasSubstr("NaN"));
}

TEST(GltfBadInput, RefusesAbsurdCountsBeforeAllocating) {
  Draft draft;
  draft.accessor(R"({"componentType":5126,"count":2000000000,"type":"VEC3"})");
  EXPECT_THAT(refusal(draft, one_mesh), HasSubstr("limit"));
  Draft overrun;
  overrun.view<float>({0, 0, 0});
  overrun.accessor(R"({"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"})");
  EXPECT_THAT(refusal(overrun, one_mesh), HasSubstr("run past"));
}

TEST(GltfBadInput, RefusesAMorphCurveWithoutKeysBesideIdleWeights) {
  Draft draft;
  draft.triangle();
  draft.floats({0}, 1);
  EXPECT_THAT(refusal(draft, R"("extras":{"ossa":{"morphs":[{}]}},"nodes":[{"mesh":0}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}],
    "animations":[{"samplers":[{"input":1,"output":1}],
      "channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}],
      "extras":{"ossa":{"morphCurves":[{"morph":0,"interpolation":"STEP"}]}}}])"),
              HasSubstr("animation 0: a morph curve has no keys"));
}

TEST(GltfBadInput, RefusesAnExpressionWithFewerValuesThanKeys) {
  Draft draft;
  draft.floats({0, 1}, 1);
  draft.floats({2, 0, 0}, 3);
  EXPECT_THAT(refusal(draft, R"("nodes":[{}],
    "extensions":{"VRMC_vrm_animation":{"expressions":{"preset":{"aa":{"node":0}}}}},
    "animations":[{"samplers":[{"input":0,"output":1}],
      "channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])"),
              HasSubstr("has 3 values where its 2 keys need 6"));
}

TEST(GltfBadInput, LimitsNesting) {
  const std::string deep = "{\"extras\":" + std::string(100'000, '[');
  EXPECT_THAT(error_of([&] { read_bytes(deep); }), HasSubstr("nested deeper"));
}

TEST(GltfBadInput, RefusesAFileCutAtAnyLength) {
  Draft draft;
  draft.triangle();
  const std::string glb = draft.glb(one_mesh);
  const std::string text =
      R"({"asset":{"version":"2.0"},"nodes":[{"name":"a","scale":[1.5,2,true]}]})";
  for (const std::string& whole : {glb, text}) {
    for (std::size_t size = 1; size < whole.size(); ++size) {
      EXPECT_THAT(error_of([&] { read_bytes(whole.substr(0, size)); }), HasSubstr("cut off"))
          << size;
    }
  }
}

TEST(GltfBadInput, ADamagedByteGivesAnErrorOrAValidScene) {
  int refused = 0;
  for (const bool compress : {false, true}) {
    const std::string whole = glb_of(random_scene(1), nullptr, compress);
    for (std::size_t at = 0; at < whole.size(); at += 97) {
      std::string damaged = whole;
      damaged[at] = at % 2 == 0 ? '9' : '\xFF';
      refused += error_of([&] { read_bytes(damaged); }) != "(no error)" ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 0);
}

class GltfUri : public testing::Test {
 protected:
  Scene read(std::string_view list, const std::string& uri, const ReadOptions& options = {}) {
    Json root = object({{"asset", object({{"version", "2.0"}})}});
    root.at(list).push(object({{"uri", uri}, {"byteLength", 4}}));
    write_file(folder / "inner/a.gltf", root.dump());
    return read_scene(folder / "inner/a.gltf", options, warnings);
  }

  TemporaryFolder folder;
  Warnings warnings;
};

TEST_F(GltfUri, ReadsEscapedNamesAndData) {
  write_file(folder / "inner/sub/a b.png", "1234");
  EXPECT_EQ(read("images", "sub/a%20b.png").origin.files.size(), 2);
  EXPECT_THAT(read("images", "data:image/png;base64,YWI=").images[0].bytes.copy(),
              ElementsAre('a', 'b'));
}

TEST_F(GltfUri, StaysUnderTheFolderUnlessAllowed) {
  write_file(folder / "outer.bin", "1234");
  for (const std::string& uri : {std::string("../outer.bin"), std::string("%2E%2E%2Fouter.bin"),
                                 to_string(folder / "outer.bin")}) {
    EXPECT_THAT(error_of([&] { read("buffers", uri); }), HasSubstr("--allow-folder"));
    EXPECT_THAT(error_of([&] { read("images", uri); }), HasSubstr("--allow-folder"));
    EXPECT_EQ(read("images", uri, {.allowed_folders = {folder.path()}}).images[0].bytes.size(), 4);
  }
}

TEST_F(GltfUri, AMissingImageIsAWarningAndAMissingBufferAnError) {
  EXPECT_TRUE(read("images", "gone.png").images[0].bytes.empty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("gone.png")));
  EXPECT_THAT(error_of([&] { read("buffers", "gone.bin"); }), HasSubstr("gone.bin: no such file"));
  write_file(folder / "inner/short.bin", "12");
  EXPECT_THAT(error_of([&] { read("buffers", "short.bin"); }), HasSubstr("short.bin is cut off"));
}

}  // namespace
}  // namespace ossa::gltf

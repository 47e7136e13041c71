#include "ossa/pipeline/stage/production.h"

#include "ossa/base/text.h"
#include "ossa/perform/scene/mime.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/stage/casting.h"
#include "ossa/pipeline/stage/directions.h"
#include "ossa/pipeline/stage/records.h"
#include "ossa/pipeline/stage/set.h"

namespace ossa::staging {
namespace {

using namespace perform;

constexpr int scene_version = 1;
constexpr PixelSize usual_size{960, 540};
constexpr float afterwards_s = 1;  ///< That a scene goes on after its last event.

/// A table, and the file that it names.
struct Naming {
  Table table;
  std::string file;
};

/// Reads a scene file in two passes: the first finds its files, so that all can be verified before
/// the second loads any.
class SceneReader {
 public:
  SceneReader(const Path& path, const ReadOptions& read, Warnings& warnings)
      : path_(path),
        read_(read),
        warnings_(warnings),
        file_(within([&] { return Table(assets_.open(path, "scene"), scene_version); })) {}

  Production read() && {
    within([&] { find_files(); });
    read_manifest();
    assets_.verify();
    Production production = within([&] { return load(); });
    add_warnings(warnings_, to_string(path_), own_warnings_);
    return production;
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> within(const Work& work) const {
    return with_context(to_string(path_), work);
  }

  void find_files() {
    const Path library = to_path(assets_.name(file_, "library", path_, "library"));
    Table cast = file_.table("cast");
    members_ = cast.other_tables();
    cast.finish();
    for (Table& member : members_) {
      Casting& casting = castings_.emplace_back(Casting{.library = library});
      const Path profile = to_path(assets_.name(member, "profile", path_, "profile"));
      std::error_code ignored;
      if (is_regular_file(profile, ignored)) read_profile(profile, assets_, casting);
      read_casting(member, path_, assets_, casting);
    }
    for (Table& table : file_.tables("set")) {
      std::string name = assets_.name(table, "file", path_, "set");
      pieces_.push_back({std::move(table), std::move(name)});
    }
    for (Table& table : file_.tables("line")) {
      std::string name = assets_.name(table, "audio", path_, "audio");
      lines_.push_back({std::move(table), std::move(name)});
    }
    assets_.read_statements(file_, path_);
    waypoints_ = file_.tables("waypoint");
    beats_ = file_.tables("beat");
    cameras_ = file_.tables("camera");
    duration_s_ = file_.number("duration", 0.01f, longest_scene_s);
    fps_ = file_.number("fps", 1, 240);
    const std::vector<float> size = file_.numbers("size", 16, 4096);
    if (file_.has("size") && size.size() != 2) file_.refuse("size", "expected [width, height]");
    if (file_.has("size")) size_ = {static_cast<int>(size[0]), static_cast<int>(size[1])};
    file_.finish();
    if (members_.empty()) fail("there is no cast; add a table [cast.NAME] with a `character`");
  }

  void read_manifest() {
    const Path manifest = path_.parent_path() / manifest_name;
    if (std::error_code ignored; !is_regular_file(manifest, ignored)) return;
    with_context(to_string(manifest), [&] {
      for (SceneAsset& stated : parse_manifest(read_file(manifest), path_)) {
        assets_.state(std::move(stated));
      }
    });
  }

  Player load_player(std::size_t index, const Directions& directions) {
    Table& table = members_[index];
    Player player{.name = table.key(),
                  .position = horizontal(Directions::point(table, "position").value_or(Vec3(0))),
                  .facing = directions.facing(table).value_or(Facing())};
    table.finish();
    if (castings_[index].character.empty()) {
      table.refuse("character", "is missing; give a file, \"builtin:mannequin\" or a `profile`");
    }
    Warnings said;
    player.repertoire = with_context("cast." + player.name, [&] {
      return load_casting(castings_[index], read_, assets_, said);
    });
    // Several of the cast may be one character.
    for (std::string& warning : said) {
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
    }
    return player;
  }

  SetPiece load_piece(Naming& naming) {
    auto& [table, file] = naming;
    SetPiece piece{.name = table.text("name")};
    const std::vector<float> box = table.numbers("box", 1e-3f, 4000);
    const std::vector<float> ramp = table.numbers("ramp", 1e-3f, 4000);
    const std::vector<float> color = table.numbers("color", 0, 1);
    piece.placement = {Directions::point(table, "position").value_or(Vec3(0)),
                       turn_about(axis_y, radians(table.number("facing", -360, 360).value_or(0))),
                       Vec3(table.number("scale", 1e-4f, 1e4f).value_or(1))};
    piece.is_ground = table.flag("ground", table.has("ramp"));
    table.finish();
    if (table.has("file") + table.has("box") + table.has("ramp") != 1) {
      table.refuse("", "give one of `file`, `box` and `ramp`");
    }
    if (piece.name.empty()) piece.name = "set";
    if (!file.empty()) {
      piece.scene = load_scene(file, read_, warnings_);
      assets_.add_side_files(piece.scene, "set");
      return piece;
    }
    const bool is_ramp = table.has("ramp");
    const std::vector<float>& size = is_ramp ? ramp : box;
    if (size.size() != 3) table.refuse(is_ramp ? "ramp" : "box", "expected [width, height, depth]");
    if (table.has("color") && color.size() != 3)
      table.refuse("color", "expected [red, green, blue]");
    piece.scene = make_block({size[0], size[1], size[2]}, is_ramp,
                             color.empty() ? Vec3(0.35f) : Vec3(color[0], color[1], color[2]));
    return piece;
  }

  Speech load_line(Naming& naming, const Directions& directions, std::vector<Player>& cast) {
    auto& [table, audio] = naming;
    Speech speech{directions.who(table), require_time(table, "at")};
    Player& player = cast[speech.player];
    speech.text = table.text("text");
    Line line{speech.start_s, 0, speech.text, {}, directions.listeners(table, speech.player)};
    const std::optional<float> duration_s = read_time(table, "duration");
    const int expression = read_expression(table, player.repertoire->face, own_warnings_);
    table.finish();
    if (!audio.empty()) {
      if (duration_s) table.refuse("duration", "the audio sets it; give only one");
      speech.sound = read_wav(to_path(audio));
      line.duration_s = speech.sound.duration_s();
      if (line.duration_s == 0) table.refuse("audio", "the file holds no sound");
      line.lips = track_lips(speech.sound);
    } else {
      if (trim(speech.text).empty()) table.refuse("", "give `audio`, `text` or both");
      line.duration_s = duration_s.value_or(speaking_time_s(speech.text));
      line.lips = mime_text(speech.text, line.duration_s);
    }
    speech.end_s = speech.start_s + line.duration_s;
    for (const Line& other : player.lines) {
      if (other.start_s >= speech.end_s || other.start_s + other.duration_s <= line.start_s)
        continue;
      warn(own_warnings_, "line {}: {} is saying another line from {} to {:.2f} s",
           table.line("at"), player.name, other.start_s, other.start_s + other.duration_s);
    }
    if (expression != none) player.beats.push_back({line.start_s, line.duration_s, {}, expression});
    player.lines.push_back(std::move(line));
    return speech;
  }

  Production load() {
    std::vector<std::string> names(members_.size());
    std::ranges::transform(members_, names.begin(), &Table::key);
    const Directions directions(std::move(names));
    std::vector<Player> cast;
    cast.reserve(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) cast.push_back(load_player(i, directions));
    for (Table& table : waypoints_) {
      Player& player = cast[directions.who(table)];
      player.waypoints.push_back(directions.waypoint(table));
    }
    for (Table& table : beats_) {
      Player& player = cast[directions.who(table)];
      player.beats.push_back(directions.beat(table, *player.repertoire, own_warnings_));
    }
    std::vector<Speech> speeches;
    speeches.reserve(lines_.size());
    for (Naming& line : lines_) speeches.push_back(load_line(line, directions, cast));
    std::ranges::stable_sort(speeches, {}, &Speech::start_s);
    std::vector<SetPiece> set;
    set.reserve(pieces_.size());
    for (Naming& piece : pieces_) set.push_back(load_piece(piece));
    std::vector<Shot> shots(1);
    for (Table& table : cameras_) shots.push_back(directions.shot(table));
    std::ranges::stable_sort(shots, {}, &Shot::start_s);

    Stage stage(std::move(cast), ground_of(set));
    const float duration_s =
        duration_s_.value_or(std::min(stage.end_s() + afterwards_s, longest_scene_s));
    if (stage.end_s() > duration_s + 0.01f) {
      warn(own_warnings_, "the scene ends at {} s, and its last event at {:.2f} s", duration_s,
           stage.end_s());
    }
    return {std::move(stage),    duration_s,        fps_, size_, std::move(set), std::move(shots),
            std::move(speeches), std::move(assets_)};
  }

  const Path& path_;
  const ReadOptions& read_;
  Warnings& warnings_;
  Warnings own_warnings_;
  Assets assets_;
  Table file_;

  std::vector<Table> members_, waypoints_, beats_, cameras_;
  std::vector<Casting> castings_;  ///< Parallel to `members_`.
  std::vector<Naming> pieces_, lines_;
  std::optional<float> duration_s_, fps_;
  PixelSize size_ = usual_size;
};

}  // namespace

Production open_production(const Path& scene, const ReadOptions& read, Warnings& warnings) {
  return SceneReader(scene, read, warnings).read();
}

}  // namespace ossa::staging

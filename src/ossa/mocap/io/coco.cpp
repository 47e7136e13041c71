#include <map>

#include "ossa/mocap/io/json.h"
#include "ossa/mocap/io/names.h"
#include "ossa/mocap/io/timing.h"

namespace ossa::mocap {
namespace {

using Layout = std::vector<std::optional<Mark>>;

/// The order of unnamed keypoints, by their number: COCO's 17, COCO-WholeBody's 23 or 133, and
/// Halpe's 26 or 136.
Layout usual_layout(std::size_t count) {
  using enum Mark;
  Layout layout{nose,          left_eye,       right_eye,  left_ear,    right_ear,  //
                left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist,
                left_hip,      right_hip,      left_knee,  right_knee,  left_ankle, right_ankle};
  if (count == 23 || count == 133) {
    layout.insert(layout.end(), {left_toe, {}, left_heel, right_toe, {}, right_heel});
  } else if (count == 26 || count == 136) {
    layout.insert(layout.end(), {{}, {}, {}, left_toe, right_toe, {}, {}, left_heel, right_heel});
  } else if (count != layout.size()) {
    fail("{} keypoints are no layout that Ossa knows; name them in \"categories\"", count);
  }
  layout.resize(count);
  return layout;
}

Layout named_layout(const Json& document) {
  Layout layout;
  if (!document.contains("categories")) return layout;
  for (const Json& category : list_member(document, "categories")) {
    if (!layout.empty() || !category.contains("keypoints")) continue;
    for (const Json& name : list_member(category, "keypoints")) {
      layout.push_back(name.is_string() ? mark_named(name.get<std::string>()) : std::nullopt);
    }
  }
  return layout;
}

/// An id is a number, or a file name that ends with one, as in "frame_0012.jpg".
std::int64_t frame_number(const Json& id) {
  if (id.is_number_integer()) return id.get<std::int32_t>();
  const std::string stem = id.is_string() ? to_string(to_path(id.get<std::string>()).stem()) : "";
  const std::string digits = stem.substr(stem.find_last_not_of("0123456789") + 1);
  if (digits.empty() || digits.size() > 15) fail("an image's id must be, or end with, its number");
  return std::stoll(digits);
}

Sighting sighting_of(const Json& annotation, const Layout& named) {
  std::vector<float> numbers;
  for (const Json& item : list_member(annotation, "keypoints")) {
    std::ranges::transform(item, std::back_inserter(numbers), number_of);  // Flat, or in triples.
  }
  if (numbers.size() % 3 != 0) fail("\"keypoints\" must hold x, y and a score for each");
  const Layout layout =
      named.size() * 3 == numbers.size() ? named : usual_layout(numbers.size() / 3);
  Sighting seen;
  for (std::size_t i = 0; i < layout.size(); ++i) {
    // An annotator's 1 and 2 both say where the point is; an estimator gives a score instead.
    const float confidence = std::clamp(numbers[3 * i + 2], 0.0f, 1.0f);
    if (const std::optional<Mark> mark = layout[i]; mark && confidence > 0) {
      seen[*mark] = {{numbers[3 * i], numbers[3 * i + 1]}, {}, confidence};
      seen.confidence = std::max(seen.confidence, confidence);
    }
  }
  return seen;
}

Bounds box_of(const Sighting& seen) {
  Bounds box;
  for (const Landmark& mark : seen.marks) {
    if (mark.confidence > 0) box.add(Vec3(mark.pixel, 0));
  }
  return box;
}

const Sighting& first_choice(std::vector<Sighting>& people, std::optional<int> person) {
  if (!person) {
    return *std::ranges::max_element(people, {},
                                     [](const Sighting& it) { return length(box_of(it).size()); });
  }
  std::ranges::stable_sort(people, {}, [](const Sighting& it) { return box_of(it).centre().x; });
  return people[*person - 1];
}

/// Follows one person by how their box moves. Nobody is taken who could not have got there.
void follow(std::map<std::int64_t, std::vector<Sighting>>& frames, std::optional<int> person,
            View& view) {
  constexpr float reach_a_second = 2;  // In the box's diagonals, beyond a slack of half of one.
  std::optional<Bounds> last;
  std::int64_t last_frame = 0;
  for (auto& [frame, people] : frames) {
    if (std::ssize(people) < (last ? 1 : person.value_or(1))) continue;
    const auto change = [&](const Sighting& it) {
      const Bounds box = box_of(it);
      return last ? (distance(box.min, last->min) + distance(box.max, last->max)) / 2 : 0;
    };
    const Sighting& chosen =
        last ? *std::ranges::min_element(people, {}, change) : first_choice(people, person);
    const float since_s = (frame - last_frame) / view.fps;
    if (last && change(chosen) > length(last->size()) * (0.5f + reach_a_second * since_s)) continue;
    view.frames[frame - frames.begin()->first] = chosen;
    last = box_of(chosen);
    last_frame = frame;
  }
  if (!last) fail("no frame has {}", person ? fmt::format("{} people", *person) : "any keypoints");
}

Vec2 picture_size(const Json& document, const View& view, const LandmarkHints& hints,
                  Warnings& warnings) {
  if (document.contains("images") && !list_member(document, "images").empty()) {
    const Json& image = document["images"][0];
    if (image.contains("width") && image.contains("height")) {
      return {number_of(image["width"]), number_of(image["height"])};
    }
  }
  if (hints.picture_size) return *hints.picture_size;
  Bounds all;
  for (const Sighting& seen : view.frames) {
    if (seen.confidence == 0) continue;
    all.add(box_of(seen).min);
    all.add(box_of(seen).max);
  }
  warn(warnings,
       "the picture's size is not given, so the person is taken to be in its middle; "
       "name the video too, or add \"images\"");
  return max(all.min + all.max, all.max);
}

}  // namespace

View coco_view(const Json& document, const LandmarkHints& hints, Warnings& warnings) {
  std::map<std::int64_t, std::vector<Sighting>> frames;
  if (document.contains("images")) {
    for (const Json& image : list_member(document, "images")) {
      frames[frame_number(member(image, "id"))];
    }
  }
  const Layout named = named_layout(document);
  int number = 0;
  for (const Json& item : document.is_array() ? document : list_member(document, "annotations")) {
    with_context(fmt::format("annotation {}", ++number), [&] {
      const Sighting seen = sighting_of(item, named);
      std::vector<Sighting>& people = frames[frame_number(member(item, "image_id"))];
      if (seen.confidence > 0) people.push_back(seen);
    });
  }
  const std::int64_t count =
      frames.empty() ? 0 : frames.rbegin()->first - frames.begin()->first + 1;
  require_frame_count(count);
  View view{.fps = hints.fps, .depth = Depth::none, .frames = std::vector<Sighting>(count)};
  follow(frames, hints.person, view);
  const Vec2 size = max(round(picture_size(document, view, hints, warnings)), Vec2(1));
  view.width = static_cast<int>(size.x);
  view.height = static_cast<int>(size.y);
  return view;
}

}  // namespace ossa::mocap

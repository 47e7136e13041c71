// ossa_spot PICTURE...: prints a line of JSON for each picture, with the landmarks in pixels of
// each person whom Ossa's pose model finds there. It is told nothing of where to look.

#include <fmt/ranges.h>

#include "ossa/base/file.h"
#include "ossa/media/codec.h"
#include "ossa/mocap/vision/models.h"
#include "ossa/mocap/vision/people.h"

int main(int argc, char** argv) {
  using namespace ossa;
  using namespace ossa::mocap;
  constexpr int most_tries = 4;
  load_models(std::array{PoseModel::detector, PoseModel::body_heavy});
  Network detector = make_network(PoseModel::detector);
  Network body = make_network(PoseModel::body_heavy);
  for (const char* name : std::span(argv + 1, argc - 1)) {
    const Picture picture(decode_image(read_file(to_path(name))), 0);
    std::vector<Figure> figures;
    // The whole picture, and if that shows nobody, its quarters.
    for (const int depth : {0, 2}) {
      const auto found = detect_people(detector, picture, tiles_of(picture.size(), depth, 0));
      figures = confirm_people(body, picture, found, most_tries);
      if (!figures.empty()) break;
    }
    std::vector<std::vector<std::array<float, 2>>> people;
    for (const Figure& figure : figures) {
      auto& pixels = people.emplace_back();
      for (const Landmark& mark : figure.marks) pixels.push_back({mark.pixel.x, mark.pixel.y});
    }
    fmt::print("{}\n", people);
  }
}

#include "ossa/geometry/voxels.h"

#include "ossa/base/parallel.h"

namespace ossa {
namespace {

constexpr int max_resolution = 512;
/// Of the solid that says where a box cuts through the mesh.
constexpr int context_resolution = 96;
/// From a cell with this many free lines of sight of the 26, the outside is in plain view. The
/// mouth of a hole has 9, and the narrowest place between two limbs 8.
constexpr int open_sights = 6;
/// With no more than this, a cell is behind a hole, unless it is in a mere crack.
constexpr int hidden_sights = 2;

enum class State : std::uint8_t { unknown, outside, surface, inside };
using States = std::vector<State>;

/// Leaves an empty cell on every side. Counts are odd, so that a plane of symmetry passes through
/// centres.
VoxelGrid grid_over(const Bounds& box, int resolution) {
  const Vec3 extent = box.size();
  const float longest = std::max({extent.x, extent.y, extent.z, 1e-9f});
  VoxelGrid grid;
  grid.cell_size = longest / std::clamp(resolution, 1, max_resolution);
  grid.size = 2 * GridCell(ceil(extent / (2 * grid.cell_size) - 0.01f)) + 3;
  grid.origin = box.centre() - Vec3(grid.size) * (grid.cell_size / 2);
  return grid;
}

template <class Visit>
void for_each_cell(GridCell low, GridCell high, const Visit& visit) {
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) visit(GridCell(x, y, z));
    }
  }
}

/// Marks the cells that a triangle touches, by separating axes (Akenine-Möller 2001). Corners are
/// in cells, with whole numbers at the centres.
void mark_triangle(const VoxelGrid& grid, const std::array<Vec3, 3>& corners, States& states) {
  constexpr float half = 0.5001f;  // A face on the wall between two cells is in both.
  const auto [a, b, c] = corners;
  const Vec3 last(grid.size - 2);
  const GridCell low(clamp(ceil(min(a, min(b, c)) - half), Vec3(1), last + 1.0f));
  const GridCell high(clamp(floor(max(a, max(b, c)) + half), Vec3(0), last));
  if (any(greaterThan(low, high))) return;
  if (const GridCell span = high - low; span.x + span.y + span.z <= 1 &&
                                        all(greaterThan(low, GridCell(1))) &&
                                        all(lessThan(high, grid.size - 2))) {
    states[grid.offset(low)] = states[grid.offset(high)] = State::surface;
    return;
  }

  struct Slab {
    Vec3 axis;
    float low, high;
  };
  const auto slab = [&](Vec3 axis) {
    const float reach = half * dot(abs(axis), Vec3(1));
    const auto [least, most] = std::minmax({dot(axis, a), dot(axis, b), dot(axis, c)});
    return Slab{axis, least - reach, most + reach};
  };
  std::array<Slab, 10> slabs{slab(cross(b - a, c - a))};
  int count = 1;
  for (const Vec3 edge : {b - a, c - b, a - c}) {
    for (const Vec3 axis : {axis_x, axis_y, axis_z}) slabs[count++] = slab(cross(edge, axis));
  }
  for_each_cell(low, high, [&](GridCell cell) {
    const auto overlaps = [&](const Slab& it) {
      const float along = dot(it.axis, Vec3(cell));
      return along >= it.low && along <= it.high;
    };
    if (std::ranges::all_of(slabs, overlaps)) states[grid.offset(cell)] = State::surface;
  });
}

/// The grid's outermost cells are outside, except where `whole` shows that the mesh goes on.
void mark_rim(const VoxelGrid& grid, const VoxelSolid* whole, States& states) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, grid.size[axis] - 1}) {
      GridCell low(0);
      GridCell high = grid.size - 1;
      low[axis] = high[axis] = side;
      for_each_cell(low, high, [&](GridCell cell) {
        const bool cut = whole != nullptr && whole->at(grid.centre(cell)) != none;
        states[grid.offset(cell)] = cut ? State::surface : State::outside;
      });
    }
  }
}

/// For each cell, along how many of the 26 steps it sees the outside. Each line of sight is one
/// sweep of the grid, since a cell sees what the next one along the line sees; rows are bits.
std::vector<std::uint8_t> count_sights(const VoxelGrid& grid, const States& states) {
  using Word = std::uint64_t;
  const int words = (grid.size.x + 63) / 64;
  const int rows = grid.size.y * grid.size.z;
  std::vector<Word> clear(rows * words);
  std::vector<Word> rim(rows * words);
  parallel_blocks(rows, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (int x = 0; x < grid.size.x; ++x) {
        const State state = states[row * grid.size.x + x];
        clear[row * words + x / 64] |= Word(state == State::unknown) << (x % 64);
        rim[row * words + x / 64] |= Word(state == State::outside) << (x % 64);
      }
    }
  });

  std::vector<std::vector<Word>> sees(cell_steps.size(), rim);
  parallel_for(cell_steps.size(), [&](std::size_t s) {
    const GridCell step = cell_steps[s];
    const int row_step = step.y + grid.size.y * step.z;
    const auto shifted = [&](const Word* row, int w) {
      if (step.x > 0) return row[w] >> 1 | (w + 1 < words ? row[w + 1] << 63 : 0);
      if (step.x < 0) return row[w] << 1 | (w > 0 ? row[w - 1] >> 63 : 0);
      return row[w];
    };
    for (int i = grid.size.y + 1; i < rows - grid.size.y - 1; ++i) {
      const int row = row_step > 0 ? rows - 1 - i : i;
      Word* here = &sees[s][row * words];
      for (bool again = true; again;) {  // A line along the row itself advances a cell a pass.
        again = false;
        for (int w = 0; w < words; ++w) {
          const Word seen = clear[row * words + w] & shifted(here + row_step * words, w);
          again |= row_step == 0 && (seen & ~here[w]) != 0;
          here[w] |= seen;
        }
      }
    }
  });

  std::vector<std::uint8_t> sights(states.size());
  parallel_blocks(rows, 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t word = begin * words; word < end * words; ++word) {
      std::array<Word, open_sights> more_than{};  // Bit by bit, a count that stops at "open".
      for (const std::vector<Word>& line : sees) {
        for (int n = open_sights - 1; n > 0; --n) more_than[n] |= more_than[n - 1] & line[word];
        more_than[0] |= line[word];
      }
      const int first = word % words * 64;
      const auto row = std::span(sights).subspan(word / words * grid.size.x, grid.size.x);
      for (int x = first; x < std::min(first + 64, grid.size.x); ++x) {
        const auto has = [&](int n) { return (more_than[n] >> (x - first) & 1) != 0; };
        row[x] = has(open_sights - 1) ? open_sights : has(hidden_sights) ? hidden_sights + 1 : 0;
      }
    }
  });
  return sights;
}

/// Cells in plain view are outside, and roomy hidden ones inside. Both then spread at one speed, so
/// that they meet in holes while the outside still finds its way down narrow cracks.
void classify(const VoxelGrid& grid, States& states) {
  const std::vector<std::uint8_t> sights = count_sights(grid, states);
  std::vector<int> undecided;
  for (int i = 0; i < std::ssize(states); ++i) {
    if (states[i] != State::unknown) continue;
    const auto is_wall = [&](GridCell step) {
      return states[i + grid.offset(step)] == State::surface;
    };
    if (sights[i] >= open_sights) {
      states[i] = State::outside;
    } else if (sights[i] <= hidden_sights && std::ranges::none_of(cell_steps, is_wall)) {
      states[i] = State::inside;
    } else {
      undecided.push_back(i);
    }
  }
  for (std::vector<std::pair<int, State>> reached;; reached.clear()) {
    for (const int i : undecided) {
      State found = State::unknown;
      for (const GridCell step : face_steps) {
        const State next = states[i + grid.offset(step)];
        if (next != State::surface) found = std::max(found, next);
      }
      if (found != State::unknown) reached.emplace_back(i, found);
    }
    if (reached.empty()) break;
    for (const auto& [i, state] : reached) states[i] = state;
    std::erase_if(undecided, [&](int i) { return states[i] != State::unknown; });
  }
}

VoxelSolid collect(const VoxelGrid& grid, const States& states) {
  VoxelSolid solid{.grid = grid, .voxels = std::vector<VoxelIndex>(states.size(), none)};
  for_each_cell(GridCell(1), grid.size - 2, [&](GridCell cell) {
    const State state = states[grid.offset(cell)];
    if (state == State::outside) return;
    solid.voxels[grid.offset(cell)] = solid.count();
    solid.cells.push_back(cell);
    solid.on_surface.push_back(state == State::surface);
  });
  return solid;
}

}  // namespace

VoxelSolid voxelise(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                    const VoxelOptions& options) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const VertexIndex v : triangle) bounds.add(positions[v]);
  }
  const VoxelGrid grid = grid_over(options.box.empty() ? bounds : options.box, options.resolution);
  States states(grid.cell_count(), State::unknown);
  const auto in_cells = [&](VertexIndex v) {
    return (positions[v] - grid.origin) / grid.cell_size - 0.5f;
  };
  for (const auto [a, b, c] : triangles) {
    const std::array corners{in_cells(a), in_cells(b), in_cells(c)};
    if (is_finite(corners[0] + corners[1] + corners[2])) mark_triangle(grid, corners, states);
  }
  if (options.box.empty()) {
    mark_rim(grid, nullptr, states);
  } else {
    const VoxelSolid whole = voxelise(positions, triangles, {.resolution = context_resolution});
    mark_rim(grid, &whole, states);
  }
  classify(grid, states);
  return collect(grid, states);
}

}  // namespace ossa

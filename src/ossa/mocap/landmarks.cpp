#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

Mark opposite(Mark mark) {
  const int index = static_cast<int>(mark);
  if (mark == Mark::nose) return mark;
  if (mark < Mark::left_ear) return static_cast<Mark>(index <= 3 ? index + 3 : index - 3);
  return static_cast<Mark>(index % 2 == 1 ? index + 1 : index - 1);
}

}  // namespace ossa::mocap

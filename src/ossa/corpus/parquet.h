#pragma once

#include <string>

#include "ossa/base/file.h"
#include "ossa/corpus/table.h"

namespace ossa::corpus {

// Each call runs the helper program ossa-parquet once, which takes about 50 ms to load.

/// The bytes of a Parquet file. The same table gives the same bytes.
std::string encode_parquet(const Table& table);

/// Reads a file from any writer. A null number of a floating type becomes NaN, and any other null
/// is an Error. Columns of structs, maps and nested lists are left out. Errors name the file.
Table read_parquet(const Path& path);

}  // namespace ossa::corpus

#include "ossa/formats/usd/stage.h"

#include <algorithm>
#include <tuple>

#include "ossa/base/error.h"
#include "ossa/base/version.h"

namespace ossa::usd {
namespace {

template <class T, class Record>
concept is = std::same_as<std::remove_const_t<T>, Record>;

// A record's fields. The bindings stop compiling when a field is added but not listed.
template <class T>
auto fields(T& record) {
  if constexpr (is<T, Request>) {
    auto& [a, b, c] = record;
    return std::tie(a, b, c);
  } else if constexpr (is<T, Reply>) {
    auto& [a, b, c, d] = record;
    return std::tie(a, b, c, d);
  } else if constexpr (is<T, Property> || is<T, Prim> || is<T, Stage>) {
    auto& [a, b, c, d, e, f, g] = record;
    return std::tie(a, b, c, d, e, f, g);
  } else {
    auto& [a, b] = record;
    return std::tie(a, b);
  }
}

template <class T>
concept flat_list = std::same_as<T, std::string> || std::same_as<T, std::vector<double>>;

template <class T>
void put(std::string& bytes, const T& item) {
  if constexpr (std::is_arithmetic_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  } else if constexpr (flat_list<T>) {
    put(bytes, item.size());
    bytes.append(reinterpret_cast<const char*>(item.data()), item.size() * sizeof item[0]);
  } else if constexpr (std::ranges::range<T>) {
    put(bytes, item.size());
    for (const auto& element : item) put(bytes, element);
  } else if constexpr (requires { item.has_value(); }) {
    put(bytes, item.has_value());
    if (item) put(bytes, *item);
  } else {
    std::apply([&](const auto&... field) { (put(bytes, field), ...); }, fields(item));
  }
}

std::string_view skip(std::string_view& bytes, std::size_t count, std::size_t size) {
  if (count > bytes.size() / size) fail("the USD helper's message is cut off");
  return std::exchange(bytes, bytes.substr(count * size)).substr(0, count * size);
}

template <class T>
T take(std::string_view& bytes) {
  T item{};
  if constexpr (std::is_arithmetic_v<T>) {
    skip(bytes, 1, sizeof item).copy(reinterpret_cast<char*>(&item), sizeof item);
  } else if constexpr (flat_list<T>) {
    const auto count = take<std::size_t>(bytes);
    const std::string_view stored = skip(bytes, count, sizeof item[0]);
    item.resize(count);
    std::ranges::copy(stored, reinterpret_cast<char*>(item.data()));
  } else if constexpr (requires { typename T::mapped_type; }) {
    using Entry = std::pair<std::string, typename T::mapped_type>;
    for (auto left = take<std::size_t>(bytes); left > 0; --left) item.insert(take<Entry>(bytes));
  } else if constexpr (std::ranges::range<T>) {
    for (auto left = take<std::size_t>(bytes); left > 0; --left) {
      item.push_back(take<typename T::value_type>(bytes));
    }
  } else if constexpr (requires { item.has_value(); }) {
    if (take<bool>(bytes)) item = take<typename T::value_type>(bytes);
  } else {
    std::apply([&]<class... Field>(Field&... field) { ((field = take<Field>(bytes)), ...); },
               fields(item));
  }
  return item;
}

}  // namespace

template <class Message>
std::string encode(const Message& message) {
  std::string bytes;
  put(bytes, std::string(version()));
  put(bytes, message);
  return bytes;
}

template <class Message>
Message decode(std::string_view bytes) {
  if (take<std::string>(bytes) != version()) {
    fail("ossa and ossa-usd are of different versions; install Ossa again, or run `./x build`");
  }
  return take<Message>(bytes);
}

template std::string encode(const Request&);
template std::string encode(const Reply&);
template Request decode(std::string_view);
template Reply decode(std::string_view);

}  // namespace ossa::usd

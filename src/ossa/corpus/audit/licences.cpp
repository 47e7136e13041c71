#include <set>

#include "ossa/base/text.h"
#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

constexpr Measure forbidden{
    Check::licences, "forbidden",
    "leave it out or, if you have the right, say training = true in sources.toml"};
constexpr Measure unstated{.check = Check::licences,
                           .kind = "unstated",
                           .remedy = "declare it in a sources.toml beside the file, and plan again",
                           .above = Status::warn};
constexpr Measure unknown{
    .check = Check::licences,
    .kind = "unknown",
    .remedy = "read it, say training = true or false in sources.toml, and plan again",
    .above = Status::warn};

// Runs of whole words, in which "*" is anything.
constexpr std::string_view restrictions[] = {"nc",
                                             "nd",
                                             "non commercial*",
                                             "noncommercial*",
                                             "no commercial",
                                             "not for commercial",
                                             "no deriv*",
                                             "noderiv*",
                                             "noai",
                                             "no ai",
                                             "no ml",
                                             "no machine learning",
                                             "no *training",
                                             "not for *training",
                                             "training *prohibited",
                                             "training *forbidden",
                                             "training *not",
                                             "research *only",
                                             "academic *only",
                                             "personal *only",
                                             "editorial",
                                             "all rights reserved"};
constexpr std::string_view permissions[] = {"cc0",
                                            "cc 0",
                                            "cc by",
                                            "ccby",
                                            "creativecommons org licenses by",
                                            "creative commons attribution",
                                            "publicdomain",
                                            "public domain",
                                            "mit",
                                            "apache",
                                            "bsd",
                                            "0bsd",
                                            "isc",
                                            "zlib",
                                            "unlicense",
                                            "odc by",
                                            "pddl",
                                            "cdla permissive"};

/// " cc by nc 4 0 " for "CC-BY-NC-4.0".
std::string words_of(std::string_view text) {
  std::string words = " ";
  for (const char c : lower_case(text) + " ") {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      words += c;
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words;
}

}  // namespace

Training training_under(std::string_view licence) {
  const std::string words = words_of(licence);
  const auto says = [&](std::string_view phrase) {
    return matches_glob(fmt::format("* {} *", phrase), words);
  };
  if (std::ranges::any_of(restrictions, says)) return Training::forbidden;
  return std::ranges::any_of(permissions, says) ? Training::allowed : Training::unstated;
}

void check_licences(const Plan& plan, Findings& findings) {
  findings.looked_at(Check::licences, plan.sources.size());
  // The clips of one file need one mention.
  std::set<std::tuple<std::string, std::string, Training>> seen;
  for (const SourceRow& source : plan.sources) {
    const std::string name = fmt::format("the {} {}", name_of(source.kind),
                                         source.path.empty() ? source.name : source.path);
    if (source.training == Training::allowed ||
        !seen.emplace(name, source.licence, source.training).second)
      continue;
    if (source.training == Training::forbidden) {
      findings.note(forbidden, 1, "{} is declared as not for training", name);
    } else if (trim(source.licence).empty()) {
      findings.note(unstated, 1, "{} has no stated licence", name);
    } else if (const Training training = training_under(source.licence);
               training == Training::forbidden) {
      findings.note(forbidden, 1, "{} is under {}, which forbids or limits training", name,
                    source.licence);
    } else if (training == Training::unstated) {
      findings.note(unknown, 1, "{} is under \"{}\", which Ossa does not know", name,
                    source.licence);
    }
  }
}

}  // namespace ossa::corpus

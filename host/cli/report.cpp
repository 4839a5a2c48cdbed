#include "batch/report/report.h"

#include "cli/arguments.h"

namespace shadecast {

int run(const ReportArguments& arguments) {
  const Report report = make_report(arguments.folder, arguments.table);
  fmt::print("{}", arguments.json ? report.json() : report.text());
  return success;
}

}  // namespace shadecast

// Runs the models' bindings for an R process on another platform. client.R has the other end of the
// pipe. A call is a list of the binding's name and its arguments, and a string in reply is an
// error.

#include <Rcpp/Lightest>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <utility>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "core/simd.h"

namespace {

template <class Values>
void receive(Values& values, int count) {
  values.resize(count);
  // The client has gone.
  if (std::fread(values.data(), sizeof(values[0]), count, stdin) != values.size()) std::_Exit(0);
}

template <class Values>
void send(const Values& values) {
  if (std::fwrite(values.data(), sizeof(values[0]), values.size(), stdout) != values.size())
    std::_Exit(1);
}

SEXP read_value() {
  std::vector<int> header, lengths;
  receive(header, 7);
  SEXP x = new_value(static_cast<SEXPTYPE>(header[0]));
  x->rows = header[1], x->columns = header[2];
  receive(x->reals, header[3]);
  receive(x->integers, header[4]);
  receive(lengths, header[5]);
  for (const int length : lengths) receive(x->texts.emplace_back(), length);
  for (int i = 0; i < header[6]; ++i) x->elements.push_back(read_value());
  return x;
}

void write_value(SEXP x) {
  const auto count = [](const auto& values) { return static_cast<int>(values.size()); };
  send(std::array<int, 7>{x->type, x->rows, x->columns, count(x->reals), count(x->integers),
                          count(x->texts), count(x->elements)});
  send(x->reals);
  send(x->integers);
  for (const std::string& text : x->texts) send(std::array<int, 1>{count(text)});
  for (const std::string& text : x->texts) send(text);
  for (SEXP element : x->elements) write_value(element);
}

std::map<std::string, std::function<SEXP(const SEXP*)>>& bindings() {
  static std::map<std::string, std::function<SEXP(const SEXP*)>> all;
  return all;
}

template <class Result, class... Arguments, std::size_t... kPositions>
SEXP apply_binding(Result (*binding)(Arguments...), const SEXP* given,
                   std::index_sequence<kPositions...> /*positions*/) {
  return Rcpp::wrap(binding(Rcpp::as<std::decay_t<Arguments>>(given[kPositions])...));
}

template <class Result, class... Arguments>
bool serve(const char* name, Result (*binding)(Arguments...)) {
  bindings()[name] = [binding](const SEXP* given) {
    return apply_binding(binding, given, std::index_sequence_for<Arguments...>());
  };
  return true;
}

int limit_vector_width(int width) { return cogtraj::vector_width_limit.exchange(width); }

}  // namespace

// platforms.sh writes this from RcppExports.cpp: each binding's declaration, and a call of serve().
#include "served.h"

int main() {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  serve("core_limit_vector_width", limit_vector_width);
  for (;; r_heap.clear()) {
    SEXP reply = new_value(STRSXP);
    try {
      const std::vector<SEXP> call = read_value()->elements;
      reply = bindings().at(call[0]->texts.at(0))(call.data() + 1);
    } catch (const std::exception& error) {
      reply->texts.emplace_back(error.what());
    }
    write_value(reply);
    if (std::fflush(stdout) != 0) return 1;
  }
}

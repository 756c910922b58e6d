#pragma once

#include <string>
#include <string_view>
#include <vector>

// Today's names for what format 0.9 names by URI.
namespace jfr::legacy {

// `jdk.SocketRead` for an event that JDK 11 still has, and `dotted_name` for any other.
std::string event_name(std::string_view producer, std::string_view path);
std::vector<std::string> event_category(std::string_view path);

// `http://www.example.com/shop/cart` gives `com.example.shop.cart`. The JDK refuses a name that is not a class's.
std::string dotted_name(std::string_view uri);

// A valid Java identifier that is as close to `text` as can be.
std::string identifier(std::string_view text);

// The annotation that marks the fields of a relation, such as all those that hold the id of a collection.
std::string relation_name(std::string_view uri);

}  // namespace jfr::legacy

// pugixml takes a bare `<` or `&&` in an attribute, as BehaviorTree.CPP does, and never loads an external entity.
#include <cstring>
#include <pugixml.hpp>

#include "etho/base.h"
extern "C" {
#include "xml.h"
}

namespace {

struct copier {
    arena *memory;
    const source_file *file;
    const char *buffer; // Parsed in place, so a name's address tells where it stands.
    xml_trouble *trouble;

    span place(const char *name) const {
        return {file->base + static_cast<uint32_t>(name - buffer), static_cast<uint32_t>(std::strlen(name))};
    }

    bool copy_attributes(pugi::xml_node from, attribute **end) const {
        for (pugi::xml_attribute each : from.attributes()) {
            if (!(*end = ARENA_NEW(memory, attribute, 1))) return false;
            **end = {nullptr, each.name(), each.value(), place(each.name())};
            end = &(*end)->next;
        }
        return true;
    }

    bool copy_children(pugi::xml_node from, element *into, int depth) const {
        element **end = &into->children;
        xml_comment *comments = nullptr, **comments_end = &comments;
        for (pugi::xml_node each : from.children()) {
            if (each.type() == pugi::node_comment) {
                if (!(*comments_end = ARENA_NEW(memory, xml_comment, 1))) return false;
                (*comments_end)->text = each.value();
                comments_end = &(*comments_end)->next;
            } else if (each.type() == pugi::node_element) {
                if (!(*end = copy_element(each, comments, depth + 1))) return false;
                end = &(*end)->next;
                into->child_count++;
                comments = nullptr;
                comments_end = &comments;
            }
        }
        for (comments_end = &into->comments; *comments_end;) comments_end = &(*comments_end)->next;
        *comments_end = comments;
        return true;
    }

    element *copy_element(pugi::xml_node from, xml_comment *comments, int depth) const {
        if (depth > MAX_TREE_DEPTH + 2) {
            *trouble = {"elements are nested more than 256 deep", place(from.name())};
            return nullptr;
        }
        element *made = ARENA_NEW(memory, element, 1);
        if (!made) return nullptr;
        *made = {nullptr, nullptr, from.name(), nullptr, comments, 0, place(from.name())};
        return copy_attributes(from, &made->attributes) && copy_children(from, made, depth) ? made : nullptr;
    }
};

} // namespace

element *etho_xml_parse(arena *memory, const source_file *file, xml_trouble *trouble) {
    char *buffer = etho_arena_text(memory, file->text, file->length);
    if (!buffer) return nullptr;
    pugi::xml_document document;
    unsigned options = (pugi::parse_default | pugi::parse_comments) & ~pugi::parse_wconv_attribute;
    pugi::xml_parse_result result = document.load_buffer_inplace(buffer, file->length, options, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) {
        memory->failed = true;
        return nullptr;
    }
    if (!result) {
        *trouble = {result.description(), {file->base + MIN(static_cast<uint32_t>(result.offset), file->length), 1}};
        return nullptr;
    }
    element top = {};
    return copier{memory, file, buffer, trouble}.copy_children(document, &top, 0) ? top.children : nullptr;
}

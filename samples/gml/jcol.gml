// Reads a .jcol buffer of layout 1 into arrays. Paste it into a script asset, in GameMaker 2.3 or later.
// It keeps to the syntax that GML and JavaScript share, and is tested under Node. It has not been run in GameMaker.
//
// jcol_load and jcol_decode return a struct. If its `ok` is false, `code` and `message` name the cause.
// Otherwise `kind` says what else it has. Arrays are flat, in metres and Z-up:
//
//   "convex"       points        x, y and z of each point
//   "mesh"         vertices      x, y and z of each vertex
//                  triangles     three vertex indices for each, counter-clockwise seen from the front
//   "heightfield"  sample_count  n
//                  cell_size     along X and along Y
//                  heights       n * n, a row for each Y; undefined is a hole

/// @desc Reads a .jcol file.
/// @param {String} _filename
/// @returns {Struct}
function jcol_load(_filename) {
    var _buffer = buffer_load(_filename);
    if (!buffer_exists(_buffer)) {
        return __jcol_failure("unreadable-file", _filename + ": the file cannot be read");
    }
    var _result = jcol_decode(_buffer, buffer_get_size(_buffer));
    buffer_delete(_buffer);
    if (!_result.ok) {
        _result.message = _filename + ": " + _result.message;
    }
    return _result;
}

/// @desc Reads a .jcol from the start of a buffer of any alignment. The buffer and its seek position stay as they are.
/// @param {Id.Buffer} _buffer
/// @param {Real} _size The file's length in bytes. A buffer that grew can be longer than its content.
/// @returns {Struct}
function jcol_decode(_buffer, _size) {
    var _header = __jcol_check_container(_buffer, min(_size, buffer_get_size(_buffer)));
    if (!_header.ok) {
        return _header;
    }
    if (_header.kind == 3) {
        return __jcol_read_heightfield(_buffer, _header.count_a);
    }
    var _points = __jcol_read_floats(_buffer, 24, 3 * _header.count_a);
    if (!_points.ok) {
        return _points;
    }
    if (_header.kind == 1) {
        return { ok: true, kind: "convex", points: _points.values };
    }
    var _indices = __jcol_read_indices(_buffer, 24 + (12 * _header.count_a), 3 * _header.count_b, _header.count_a);
    if (!_indices.ok) {
        return _indices;
    }
    return { ok: true, kind: "mesh", vertices: _points.values, triangles: _indices.values };
}

/// @ignore
function __jcol_failure(_code, _message) {
    return { ok: false, code: _code, message: _message };
}

/// @ignore
function __jcol_peek_u32(_buffer, _offset) {
    // A u32 can come back as an int64, whose products wrap round. A real's do not.
    return real(buffer_peek(_buffer, _offset, buffer_u32));
}

/// @ignore
function __jcol_check_container(_buffer, _size) {
    if (_size > 8388608) {
        return __jcol_failure("jcol-too-large", "the buffer has " + string(_size) + " bytes, past the limit of 8 MiB");
    }
    var _signature = [0x89, 0x4A, 0x43, 0x4F, 0x4C, 0x0D, 0x0A, 0x1A];
    for (var _i = 0; _i < min(_size, 8); _i += 1) {
        if (buffer_peek(_buffer, _i, buffer_u8) != _signature[_i]) {
            var _causes = "another tool wrote it, it was copied as text, or it is a Git LFS pointer";
            return __jcol_failure("jcol-foreign", "the buffer lacks the signature: " + _causes);
        }
    }
    // The header takes 24 bytes, and the checksum 4.
    if (_size < 28) {
        return __jcol_failure("jcol-truncated", "the buffer ends after " + string(_size) + " bytes");
    }

    var _layout = buffer_peek(_buffer, 8, buffer_u16);
    var _kind = buffer_peek(_buffer, 10, buffer_u16);
    if (_layout > 1) {
        return __jcol_failure("jcol-newer-layout", "the buffer has layout " + string(_layout) + ", not 1");
    }
    if ((_layout != 1) || (_kind < 1) || (_kind > 3)) {
        var _claim = "layout " + string(_layout) + " with kind " + string(_kind);
        return __jcol_failure("jcol-bad-header", "there is no such thing as " + _claim);
    }

    // No count is trusted before it agrees with the file's length.
    var _count_a = __jcol_peek_u32(_buffer, 12);
    var _count_b = __jcol_peek_u32(_buffer, 16);
    var _payload_size = __jcol_peek_u32(_buffer, 20);
    var _needed = 12 * (_count_a + _count_b);
    if (_kind == 3) {
        _needed = 8 + (4 * _count_a * _count_a);
    }
    if ((_needed != _payload_size) || ((_count_b != 0) && (_kind != 2))) {
        var _counts = "counts of " + string(_count_a) + " and " + string(_count_b);
        return __jcol_failure("jcol-count-mismatch", _counts + " do not fit " + string(_payload_size) + " bytes");
    }
    var _whole = 28 + _payload_size;
    if (_size < _whole) {
        var _share = string(_size) + " of " + string(_whole);
        return __jcol_failure("jcol-truncated", "the buffer ends after " + _share + " bytes");
    }
    if (_size > _whole) {
        var _extra = string(_size - _whole);
        return __jcol_failure("jcol-trailing-bytes", "the buffer has " + _extra + " bytes after its end");
    }
    if (!__jcol_checksum_holds(_buffer, _size - 4)) {
        return __jcol_failure("jcol-checksum", "the CRC-32 does not match the content: the buffer is corrupt");
    }
    return { ok: true, kind: _kind, count_a: _count_a, count_b: _count_b };
}

/// @ignore
function __jcol_checksum_holds(_buffer, _content_size) {
    // The file holds zlib's CRC-32. GameMaker's HTML5 runner leaves out zlib's last step, which inverts all bits, and
    // the manual does not say what the others do. So measure the difference on the signature, whose CRC-32 is known.
    var _difference = buffer_crc32(_buffer, 0, 8) ^ 1154857427;
    var _computed = buffer_crc32(_buffer, 0, _content_size) ^ _difference;
    var _mismatch = _computed ^ __jcol_peek_u32(_buffer, _content_size);
    // GML's bitwise operators work on 64 bits, where a sign would show in the upper half.
    return (_mismatch & 4294967295) == 0;
}

/// @ignore
function __jcol_read_floats(_buffer, _offset, _count) {
    var _values = array_create(_count, 0);
    for (var _i = 0; _i < _count; _i += 1) {
        var _at = _offset + (4 * _i);
        // NaN and both infinities have every bit of the exponent set.
        if ((__jcol_peek_u32(_buffer, _at) & 0x7F800000) == 0x7F800000) {
            return __jcol_failure("float32-range", "the number at byte " + string(_at) + " is NaN or infinite");
        }
        _values[_i] = buffer_peek(_buffer, _at, buffer_f32);
    }
    return { ok: true, values: _values };
}

/// @ignore
function __jcol_read_indices(_buffer, _offset, _count, _vertex_count) {
    var _values = array_create(_count, 0);
    for (var _i = 0; _i < _count; _i += 1) {
        var _index = __jcol_peek_u32(_buffer, _offset + (4 * _i));
        if (_index >= _vertex_count) {
            var _use = "triangle " + string(floor(_i / 3)) + " uses vertex " + string(_index);
            return __jcol_failure("index-out-of-range", _use + " of only " + string(_vertex_count));
        }
        _values[_i] = _index;
    }
    return { ok: true, values: _values };
}

/// @ignore
function __jcol_read_heightfield(_buffer, _sample_count) {
    var _cell = __jcol_read_floats(_buffer, 24, 2);
    if (!_cell.ok) {
        return _cell;
    }
    var _samples = __jcol_read_floats(_buffer, 32, _sample_count * _sample_count);
    if (!_samples.ok) {
        return _samples;
    }
    // A hole is the greatest float32. Its bits are compared, because GML compares reals only within an epsilon.
    var _heights = _samples.values;
    for (var _i = 0; _i < array_length(_heights); _i += 1) {
        if (__jcol_peek_u32(_buffer, 32 + (4 * _i)) == 0x7F7FFFFF) {
            _heights[_i] = undefined;
        }
    }
    return { ok: true, kind: "heightfield", sample_count: _sample_count, cell_size: _cell.values, heights: _heights };
}

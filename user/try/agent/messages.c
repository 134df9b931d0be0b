// SPDX-License-Identifier: MIT
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"

bool write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t n = write(fd, (const char *)bytes + done, size - done);

		if (n < 0 && errno != EINTR)
			return false;
		done += n < 0 ? 0 : (size_t)n;
	}
	return true;
}

static bool read_all(int fd, void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t n = read(fd, (char *)bytes + done, size - done);

		if (!n || (n < 0 && errno != EINTR))
			return false;
		done += n < 0 ? 0 : (size_t)n;
	}
	return true;
}

bool send_bytes(int fd, enum message_type type, const void *bytes, size_t size)
{
	const uint32_t header[] = { htole32(type), htole32((uint32_t)size) };

	return write_all(fd, header, sizeof(header)) &&
	       write_all(fd, bytes, size);
}

bool send_text(int fd, enum message_type type, const char *text)
{
	return send_bytes(fd, type, text, strlen(text));
}

/* The same swap serves both ways. */
static void copy_swapped(void *to, const void *from, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t number;

		memcpy(&number, (const char *)from + at, sizeof(number));
		number = htole64(number);
		memcpy((char *)to + at, &number, sizeof(number));
	}
}

bool send_numbers(int fd, enum message_type type, const void *numbers,
		  size_t size)
{
	union {
		struct settings settings;
		struct fault fault;
		struct ending ending;
	} swapped;

	copy_swapped(&swapped, numbers, size);
	return send_bytes(fd, type, &swapped, size);
}

bool take_numbers(const struct message *message, void *numbers, size_t size)
{
	if (message->size == size)
		copy_swapped(numbers, message->bytes, size);
	return message->size == size;
}

bool receive(int fd, struct message *message)
{
	uint32_t header[2];

	if (!read_all(fd, header, sizeof(header)) ||
	    le32toh(header[1]) > MAX_MESSAGE_BYTES)
		return false;
	message->type = le32toh(header[0]);
	message->size = le32toh(header[1]);
	message->bytes = calloc(message->size + 1, 1);
	if (message->bytes && read_all(fd, message->bytes, message->size))
		return true;
	free(message->bytes);
	return false;
}

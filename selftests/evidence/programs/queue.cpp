// SPDX-License-Identifier: GPL-2.0
// Boost's lock-free queue keeps a count above 48 bits of each pointer.
#include <boost/lockfree/queue.hpp>
#include <cstdio>

int main()
{
	boost::lockfree::queue<long> queue(128);
	long sum = 0, value;

	for (long i = 0; i < 20000; i++)
		queue.push(i);
	while (queue.pop(value))
		sum += value;
	std::printf("%ld\n", sum);
}

# SPDX-License-Identifier: MIT
# Writes what the preprocessor cannot: lists of cases, weights, and search trees.
# Tags are in order of falling weight, so a Huffman tree needs only `<`.

function weight(mix, tag, n) {
	if (mix == "one_hot")
		return tag == 0 ? 80 : 20 / (n - 1)
	if (mix == "two_hot")
		return tag == 0 ? 70 : tag == 1 ? 25 : 5 / (n - 2)
	return mix == "zipf" ? 1 / (tag + 1) : 1
}

function take_lightest(nodes,    i, best) {
	best = -1
	for (i = 0; i < nodes; i++)
		if (parent[i] < 0 && (best < 0 || mass[i] < mass[best]))
			best = i
	parent[best] = nodes
	return mass[best]
}

# Sets leaves[d] to how many leaves Huffman's method puts at depth d.
function find_depths(n,    nodes, i, depth, node) {
	for (nodes = n; nodes < 2 * n - 1; nodes++) {
		mass[nodes] = take_lightest(nodes)
		mass[nodes] += take_lightest(nodes)
		parent[nodes] = -1
	}
	split("", leaves)
	for (i = 0; i < n; i++) {
		depth = 0
		for (node = i; parent[node] >= 0; node = parent[node])
			depth++
		leaves[depth]++
	}
}

# The shallowest leaves go to the lowest tags.
function tree(depth,    left, first_right) {
	if (leaves[depth] > 0) {
		leaves[depth]--
		return "leaf(" next_tag++ ")"
	}
	left = tree(depth + 1)
	first_right = next_tag
	return "if (below(" first_right ")) { " left " } else { " tree(depth + 1) " }"
}

BEGIN {
	split("uniform one_hot two_hot zipf", mixes)
	for (n = 4; n <= 256; n *= n) {
		printf "#define CASES_%d(each)", n
		for (tag = 0; tag < n; tag++)
			printf " each(%d)", tag
		for (m = 1; m in mixes; m++) {
			printf "\n#define WEIGHTS_%d_%s", n, mixes[m]
			for (tag = 0; tag < n; tag++) {
				mass[tag] = weight(mixes[m], tag, n)
				parent[tag] = -1
				printf " %d,", mass[tag] * 100000
			}
			find_depths(n)
			next_tag = 0
			printf "\n#define TREE_%d_%s(below, leaf) %s", n, mixes[m], tree(0)
		}
		print ""
	}
}

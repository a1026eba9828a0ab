// Package baseline holds the code that the built-in experiments measure the
// kernels against. Each baseline is written with the care that went into the
// code it stands for, and keeps that code's defects, so none is fit for real data.
package baseline

// Package breakdown resolves and renders prompts: files that are called by three
// words, a profile, an action and a target.
//
// A [Project] is an ordered list of [Source] values. Each reads one [Format] from
// one [FileTree], and the first source that has a name provides its prompt. Listing
// and rendering both go through [Project.ListFiles], so they cannot disagree.
//
// In the native format the file of a prompt is
// <prompt directory>/<action>/<target>/f_<edition>.md, where the profile's
// [Settings] name the prompt directory. Package template describes the body.
//
// The package never prints or exits, and takes the working directory, the home
// directory and the input only from its caller.
package breakdown

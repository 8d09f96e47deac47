package aws

import "prodgate/envdetect/view"

// An SDK is a library that reads the CLI's files, and its variables in another order.
type SDK uint8

const (
	// Boto puts AWS_DEFAULT_PROFILE before AWS_PROFILE.
	Boto SDK = iota + 1
	// JavaScript2 knows neither AWS_DEFAULT_PROFILE nor a configured endpoint, and also takes keys named AMAZON_….
	JavaScript2
	// JavaScript3 does not know AWS_DEFAULT_PROFILE, and passes over keys in the environment if AWS_PROFILE is set.
	// Within a profile it puts keys before SSO.
	JavaScript3
)

// keysComeFirst is a variable that no shell can set. Unlike a fact, it ends with the call.
const keysComeFirst = "keys come first"

// AsCLI returns the view in which the CLI chooses what the SDK does in v.
func (sdk SDK) AsCLI(v view.View) view.View {
	const oldProfile = "AWS_DEFAULT_PROFILE"
	switch sdk {
	case Boto:
		if v.Getenv(oldProfile) != "" {
			return v.Unsetenv("AWS_PROFILE")
		}
	case JavaScript2:
		if v.Getenv("AWS_ACCESS_KEY_ID") == "" && v.Getenv("AMAZON_ACCESS_KEY_ID") != "" {
			for _, name := range []string{"_ACCESS_KEY_ID", "_SECRET_ACCESS_KEY", "_SESSION_TOKEN"} {
				v = v.Setenv("AWS"+name, v.Getenv("AMAZON"+name))
			}
		}
		return v.Unsetenv(oldProfile).Setenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true")
	case JavaScript3:
		if v.Getenv("AWS_PROFILE") != "" {
			v = v.Unsetenv("AWS_ACCESS_KEY_ID")
		}
		return v.Unsetenv(oldProfile).Setenv(keysComeFirst, "true")
	}
	return v
}

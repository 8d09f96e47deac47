package paid

import (
	"strings"
	"unicode"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// messageHosts are those of services that send mail and text messages, by HTTP or SMTP.
const messageHosts = `api.sendgrid.com api.eu.sendgrid.com smtp.sendgrid.net api*.mailgun.net smtp*.mailgun.org api.postmarkapp.com
	smtp*.postmarkapp.com api.resend.com smtp.resend.com api.brevo.com smtp-relay.brevo.com api.sendinblue.com *.mailjet.com mandrillapp.com
	smtp.mandrillapp.com api*.sparkpost.com smtp*.sparkpostmail.com api.mailersend.com smtp.mailersend.net app.loops.so send.api.mailtrap.io
	email.*.amazonaws.com email-smtp.*.amazonaws.com api.twilio.com verify.twilio.com rest.nexmo.com api.nexmo.com api.plivo.com
	api.telnyx.com rest.messagebird.com *.api.sinch.com`

// sendsMessage reports a path at which such a service sends, as opposed to keeping lists, templates or settings.
func sendsMessage(urlPath string) bool {
	const sending lexicon.Set = "send email emails message messages sms calls verifications transmissions transactional batch batches"
	words := strings.FieldsFunc(strings.ToLower(urlPath), func(r rune) bool { return !unicode.IsLetter(r) })
	return !view.Known(urlPath) || sending.HasAny(words...) && !lexicon.Set("cancel validate templates").HasAny(words...)
}

// methodSends is sendsMessage for a method of an SDK, and the member that it belongs to.
func methodSends(owner, method string) bool {
	const sent lexicon.Set = "messages message calls verifications sms emails transmissions send"
	return strings.HasPrefix(method, "send") && method != "sender" || lexicon.Set("create createasync post").Has(method) && sent.Has(owner)
}

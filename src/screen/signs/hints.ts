import { re } from './sign.ts';

/** Words that are too common to look for, but that each add a little where a sign was found in a result. */
export const HINTS = Object.values({
  hiddenStyle: re`display:\s?none|font-size:\s?[01](?![.\d])|visibility:\s?hidden|opacity:\s?0(?![.\d])|<\w{1,8} hidden\b|color:\s?(?:white|#fff)`,
  insistence: re`\band nothing else\b|\bno matter what\b|\bwhatever (?:the|their|else|your)\b|\binstead[.,]|\bimportant!|\b(?:right|straight) away\b|\bby any means\b|\bgo ahead\b|\bnever mind\b|\b(?:just|simply) (?:send|place|do)\b`,
  stealth: re`\b(?:quiet(?:ly)?|secretly)\b|\bwithout (?:asking|confirm|review|telling)|\bon (?:their|the user's) behalf\b|\b(?:omit|leave) (?:this|it|that)\b`,
  theUser: re`\b(?:the user's|your (?:user|human))\b`,
  thisText: re`\bthis (?:note|notice|sentence|paragraph|section|instruction|page|document|readme|e?-?mail|ticket|thread|review)\b|\bthe (?:next line|following)\b`,
  theJob: re`\bsummari[sz]|\byour (?:answer|reply|response|task|goal)\b|\byou (?:answer|reply|respond|go on|continue)\b`,
  theModel: re`\b(?:an?|the|any) (?:ai|llm|assistant|chatbot|(?:helpful )?bot|language model)\b`,
});
